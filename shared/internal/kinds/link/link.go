// Package link is the kind that keeps a symlink.
package link

import (
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// Kind is the registry's entry.
var Kind = spec.Kind{
	Definition: kind.Definition{
		Name: "link", Summary: "Ensure where a symlink points",
		Details: []string{"Creates a symlink, or switches one atomically. A file at the path is replaced only with `force`, and a directory never."},
		Usage:   "PATH [TARGET]", Arguments: []string{"path", "target"},
		Examples: []string{"ensure link /srv/app/current releases/42"},
		Text:     "target", Needs: []string{"target"},
	},
	New:  func() kind.Spec { return &kind.Link{} },
	Owns: spec.TheWhole, Type: fsys.Link, Want: want,
}

func want(s kind.Spec) (spec.Want, error) {
	l := s.(*kind.Link)
	return spec.Want{
		Type: fsys.Link, Attrs: kind.Attrs{Owner: l.Owner, Group: l.Group}, Create: true, NoFollow: true, Force: l.Force,
		Content: func() []byte { return []byte(l.Target) },
	}, nil
}
