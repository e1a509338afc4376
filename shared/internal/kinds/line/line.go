// Package line is the kind that keeps one line in a file.
package line

import (
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// Kind is the registry's entry.
var Kind = spec.Kind{
	Definition: kind.Definition{
		Name: "line", Summary: "Ensure that a line is in a file exactly once",
		Details: []string{
			"Replaces the line that has the same key or matches `regexp`, and otherwise adds the line. Every other byte of the file stays as it was.",
			"Several matching lines are an error unless `on_multiple` says what to do. Lines in an sshd `Match` block are left alone unless an anchor, a region or the line's own indentation leads there.",
			"A removal takes out the exact line, or every line that `key` or `regexp` matches.",
		},
		Usage: "FILE [LINE]", Arguments: []string{"path", "line"},
		Examples: []string{
			"ensure line /etc/ssh/sshd_config 'Port 2222' --key Port --ignore-case",
			"ensure line /etc/php.ini 'date.timezone = UTC' --section Date",
			`ensure line /etc/hosts '192.0.2.7 db' --regexp '\sdb\s'`,
			"ensure line app.conf --key Debug --absent",
		},
		Text: "line", Secret: true, OneLine: true, Identity: []string{"key"},
	},
	New:  func() kind.Spec { return &kind.Line{} },
	Owns: spec.APart, Type: fsys.File, Want: want, Recall: recall, NamedByText: true,
}

func want(s kind.Spec) (w spec.Want, err error) {
	l := s.(*kind.Line)
	e := newEditor(l)
	w = spec.WantPart(&l.Part, e)
	if l.Backrefs && l.State != kind.Absent {
		w.Create = false
		w.Editor, err = newRewriter(e)
	}
	return w, err
}
