// Package block edits the text between two marker lines.
package block

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/text"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// New returns the editor of a valid spec.
func New(spec *kind.Block) part.Editor {
	begin, end := spec.Markers()
	setting := kind.Setting{Key: cmp.Or(spec.Name, begin), Address: kind.Address{"begin": begin, "end": end}}
	if spec.Content != nil && *spec.Content != "" {
		setting.Value = strings.TrimSuffix(strings.ReplaceAll(*spec.Content, "\r\n", "\n"), "\n") + "\n"
	}
	anchor := text.Anchor{After: spec.InsertAfter, Before: spec.InsertBefore, FirstMatch: spec.FirstMatch}
	return part.Setting{Kind: spec.Kind(), Store: editor{anchor}, Setting: setting}
}

// Recall rebuilds the editor of a claim, as part.RecallSetting does.
func Recall(claim state.Claim, content []byte) (part.Editor, error) {
	return part.RecallSetting(editor{}, claim, content)
}

// The values of an editor are lines that each end in LF.
type editor struct{ anchor text.Anchor }

func (editor) Get(content []byte, at kind.Address) (value string, found bool, err error) {
	doc, begin, end, err := find(content, at)
	if err != nil || begin < 0 {
		return "", false, err
	}
	return strings.Join(append(doc.Texts(begin+1, end), ""), "\n"), true, nil
}

func (e editor) Set(content []byte, at kind.Address, value string) ([]byte, error) {
	doc, begin, end, err := find(content, at)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(value, "\n")
	lines = lines[:len(lines)-1]
	if slices.ContainsFunc(lines, func(line string) bool { return isMarker(line, at["begin"]) || isMarker(line, at["end"]) }) {
		return nil, errors.New("the content holds one of the block's own markers")
	}
	switch {
	case begin < 0:
		place, err := e.anchor.Place(doc, 0, len(doc.Lines))
		if err != nil {
			return nil, err
		}
		doc.Insert(place, slices.Concat([]string{at["begin"]}, lines, []string{at["end"]})...)
	case !slices.Equal(lines, doc.Texts(begin+1, end)):
		doc.Lines = slices.Delete(doc.Lines, begin+1, end)
		doc.Insert(begin+1, lines...)
	}
	return doc.Bytes(), nil
}

func (editor) Remove(content []byte, at kind.Address) ([]byte, error) {
	doc, begin, end, err := find(content, at)
	if err != nil || begin < 0 {
		return content, err
	}
	doc.Lines = slices.Delete(doc.Lines, begin, end+1)
	return doc.Bytes(), nil
}

// find returns the indexes of the markers, or -1. Anything but one pair in
// order is an error, since a guess could take in text that is not ours.
func find(content []byte, at kind.Address) (doc *text.Doc, begin, end int, err error) {
	if doc, err = text.Parse(content); err != nil {
		return nil, -1, -1, err
	}
	var begins, ends []int
	for i, line := range doc.Lines {
		if isMarker(line.Text, at["begin"]) {
			begins = append(begins, i+1)
		} else if isMarker(line.Text, at["end"]) {
			ends = append(ends, i+1)
		}
	}
	switch {
	case begins == nil && ends == nil:
		return doc, -1, -1, nil
	case len(begins) == 1 && len(ends) == 1 && begins[0] < ends[0]:
		return doc, begins[0] - 1, ends[0] - 1, nil
	}
	return nil, -1, -1, fmt.Errorf("expected one marker %q and then one %q, but found them on lines %v and %v; repair them by hand",
		at["begin"], at["end"], begins, ends)
}

// isMarker forgives an editor that has indented the line or trimmed it.
func isMarker(line, marker string) bool { return strings.TrimSpace(line) == strings.TrimSpace(marker) }
