// Package mode is the kind that keeps the mode and owners of a path.
package mode

import (
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// Kind is the registry's entry.
var Kind = spec.Kind{
	Definition: kind.Definition{
		Name: "mode", Summary: "Ensure the mode and owners of an existing path",
		Details: []string{"Sets the mode, owner or group of a file or directory that something else creates. A missing path is an error."},
		Usage:   "FILE [MODE]", Arguments: []string{"path", "mode"},
		Examples: []string{"ensure mode /etc/shadow 0640", "ensure mode /srv/app go-w --owner app --recurse"},
	},
	New:  func() kind.Spec { return &kind.Mode{} },
	Owns: spec.Attributes, Want: want,
}

func want(s kind.Spec) (spec.Want, error) {
	m := s.(*kind.Mode)
	return spec.Want{Attrs: m.Attrs, NoFollow: !spec.IsOn(m.Follow), Recurse: m.Recurse}, nil
}
