// Package tree is the kind that mirrors a directory.
package tree

import (
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// Kind is the registry's entry.
var Kind = spec.Kind{
	Definition: kind.Definition{
		Name: "tree", Summary: "Ensure that a directory mirrors another",
		Details: []string{"Makes `path` hold what is inside `source`, with or without a trailing slash. Drift is reported file by file."},
		Usage:   "PATH [SOURCE]", Arguments: []string{"path", "source"},
		Examples: []string{"ensure tree /var/www/site ./public --purge --exclude '*.log'"},
		Needs:    []string{"source"},
	},
	New:  func() kind.Spec { return &kind.Tree{} },
	Owns: spec.ATree, Type: fsys.Dir, Want: want,
}

func want(s kind.Spec) (spec.Want, error) {
	t := s.(*kind.Tree)
	return spec.Want{
		Type: fsys.Dir, Attrs: t.Attrs, Write: t.Write, Source: t.Source, Create: true, Recursive: t.Recursive,
		Tree: &spec.Tree{DirMode: t.DirMode, Exclude: t.Exclude, Purge: t.Purge, PurgeAll: t.Force, Root: t.SetRoot},
	}, nil
}
