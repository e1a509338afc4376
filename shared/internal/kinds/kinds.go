// Package kinds is the registry. A built-in kind is a package beside this file
// and a line in All; the engine and every front derive the rest.
package kinds

import (
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/catalog"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/kinds/block"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/kinds/command"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/kinds/dir"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/kinds/file"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/kinds/line"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/kinds/link"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/kinds/mode"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/kinds/service"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/kinds/setting"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/kinds/tree"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
)

// All holds the built-in kinds.
var All = []*spec.Kind{
	&dir.Kind,
	&file.Kind,
	&line.Kind,
	&mode.Kind,
	&block.Kind,
	&setting.Kind,
	&link.Kind,
	&tree.Kind,
	&service.Kind,
	&command.Kind,
}

func init() {
	for _, k := range All {
		catalog.Entries = append(catalog.Entries, catalog.Entry{Definition: k.Definition, New: k.New})
	}
}

// Find returns the built-in kind of this name, or nil.
func Find(name string) *spec.Kind {
	for _, k := range All {
		if k.Name == name {
			return k
		}
	}
	return nil
}
