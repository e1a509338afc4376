// Package dir is the kind that keeps a directory.
package dir

import (
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// Kind is the registry's entry.
var Kind = spec.Kind{
	Definition: kind.Definition{
		Name: "dir", Summary: "Ensure that a directory exists",
		Details: []string{
			"Creates a directory and its parents, and sets the mode and owners of the directory itself or, with `recurse`, of all that is in it.",
			"Anything else at the path is an error, and is never replaced.",
		},
		Usage: "PATH", Arguments: []string{"path"},
		Examples: []string{"ensure dir /srv/app --mode 2775 --group staff", "ensure dir /srv/old --absent --recursive"},
	},
	New:  func() kind.Spec { return &kind.Dir{} },
	Owns: spec.TheWhole, Type: fsys.Dir, Want: want,
}

func want(s kind.Spec) (spec.Want, error) {
	d := s.(*kind.Dir)
	return spec.Want{Type: fsys.Dir, Attrs: d.Attrs, Create: true, Recursive: d.Recursive, Recurse: d.Recurse}, nil
}
