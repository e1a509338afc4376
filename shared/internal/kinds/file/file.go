// Package file is the kind that keeps a file's exact bytes.
package file

import (
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// Kind is the registry's entry.
var Kind = spec.Kind{
	Definition: kind.Definition{
		Name: "file", Summary: "Ensure that a file has exactly these bytes",
		Details: []string{"Writes a file atomically and durably, and keeps its metadata. A file that is already right is not written."},
		Usage:   "PATH [CONTENT]", Arguments: []string{"path", "content"},
		Examples: []string{
			"ensure file /etc/motd $'Managed by ensure\\n'",
			"ensure file /etc/sudoers.d/ops --source ops --mode 0440 --validate 'visudo -cf %s'",
			"pass show db | ensure file /etc/app/token --stdin --sensitive",
		},
		Text: "content", Secret: true,
	},
	New:  func() kind.Spec { return &kind.File{} },
	Owns: spec.TheWhole, Type: fsys.File, Want: want,
}

func want(s kind.Spec) (spec.Want, error) {
	f := s.(*kind.File)
	w := spec.Want{
		Type: fsys.File, Attrs: f.Attrs, Write: f.Write, Source: f.Source, Create: true, CreateOnly: f.CreateOnly,
		NoFollow: !spec.IsOn(f.Follow), Force: f.Force || f.Wanted() && !spec.IsOn(f.Follow), Recursive: f.Recursive,
	}
	if f.Source == "" {
		w.Content = func() []byte {
			data, _ := f.Bytes() // check has reported a fault
			return data
		}
	}
	return w, nil
}
