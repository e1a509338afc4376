// Package block is the kind that keeps the text between two marker lines.
package block

import (
	"cmp"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/text"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// Kind is the registry's entry.
var Kind = spec.Kind{
	Definition: kind.Definition{
		Name: "block", Summary: "Ensure the text between two markers",
		Details: []string{"Adds, replaces or removes a marked block in a file that others may edit too. Every other byte of the file stays as it was."},
		Usage:   "FILE NAME [CONTENT]", Arguments: []string{"path", "name", "content"},
		Examples: []string{"ensure block /etc/hosts cluster --stdin < hosts.txt"},
		Text:     "content", Secret: true, Identity: []string{"name"},
	},
	New:  func() kind.Spec { return &kind.Block{} },
	Owns: spec.APart, Type: fsys.File, Want: want, Recall: recall,
}

func want(s kind.Spec) (spec.Want, error) {
	b := s.(*kind.Block)
	e := editor{place: spec.PlaceOf(b.Anchors)}
	e.begin, e.end = b.Markers()
	e.name = cmp.Or(b.Name, e.begin)
	if b.Content != nil {
		e.value = strings.ReplaceAll(strings.TrimPrefix(*b.Content, text.BOM), "\r\n", "\n")
	}
	if e.value != "" {
		e.value = strings.TrimSuffix(e.value, "\n") + "\n"
	}
	return spec.WantPart(&b.Part, e), nil
}
