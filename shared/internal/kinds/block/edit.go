package block

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/text"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

type editor struct {
	name, begin, end string
	// value is lines that each end in LF.
	value string
	place text.Place
}

func (e editor) Claim(*part.File) state.Claim {
	claim := state.Claim{Key: e.name, Scope: e.place.Name(), Digest: digest.Of(e.value), Options: map[string]string{"begin": e.begin, "end": e.end}}
	for name, field := range recorded(&e.place) {
		if *field != "" {
			claim.Options[name] = *field
		}
	}
	if e.place.FirstMatch {
		claim.Options["first_match"] = "true"
	}
	return claim
}

// recorded binds the options that say where a block is, or goes if it is lost.
func recorded(p *text.Place) map[string]*string {
	return map[string]*string{"section": &p.Section, "insert_after": &p.After, "insert_before": &p.Before}
}

func recall(claim state.Claim, f *part.File) (part.Editor, error) {
	e := editor{name: claim.Key, begin: claim.Options["begin"], end: claim.Options["end"]}
	e.place.FirstMatch = claim.Options["first_match"] != ""
	for name, field := range recorded(&e.place) {
		*field = claim.Options[name]
	}
	value, err := e.Current(f)
	if err != nil || value == nil || !claim.Absent && !digest.Matches(claim.Digest, digest.Of(value)) {
		return nil, err
	}
	e.value = string(value)
	return e, nil
}

func (e editor) Current(f *part.File) ([]byte, error) {
	_, block, err := e.find(f)
	if block == nil {
		return nil, err
	}
	value := []byte{}
	for _, line := range block[1 : len(block)-1] {
		value = append(append(value, line.Text...), '\n')
	}
	return value, nil
}

func (e editor) Check(f *part.File) (string, error) {
	if value, err := e.Current(f); value == nil || string(value) != e.value {
		return part.Missing, err
	}
	return "", nil
}

func (e editor) Put(f *part.File) (edit part.Edit, err error) {
	doc, block, err := e.find(f)
	if err != nil {
		return edit, err
	}
	lines := strings.Split(e.value, "\n")
	lines = lines[:len(lines)-1]
	if slices.ContainsFunc(lines, e.isMarker) {
		return edit, errors.New("the content holds one of the block's own markers")
	}
	if block == nil {
		made, err := e.add(doc, lines)
		return part.Edit{Changed: true, Detail: "added", Made: made}, err
	}
	original, _ := e.Current(f)
	if string(original) == e.value {
		return edit, nil
	}
	doc.Delete(block[1 : len(block)-1]...)
	doc.Insert(block[0].Index+1, lines...)
	return part.Edit{Changed: true, Detail: "replaced", Original: original}, nil
}

// add keeps the block out of a Match block, unless it starts one or is indented.
func (e editor) add(doc *text.Doc, lines []string) (made string, err error) {
	first := slices.IndexFunc(lines, func(line string) bool { return !text.IsBlank(line) && !text.IsComment(line) })
	e.place.Global = first >= 0 && text.Indent(lines[first]) == 0 && !text.IsHeader(lines[first])
	area, err := e.place.In(doc)
	if err != nil {
		return "", err
	}
	return area.Add(slices.Concat([]string{e.begin}, lines, []string{e.end})...)
}

func (e editor) Removes(f *part.File) (bool, error) {
	_, block, err := e.find(f)
	return block != nil, err
}

func (e editor) Remove(f *part.File) (part.Edit, error) {
	doc, block, err := e.find(f)
	if block == nil {
		return part.Edit{}, err
	}
	doc.Delete(block...)
	return part.Edit{Changed: true, Detail: "removed"}, nil
}

func (e editor) Revert(f *part.File, original []byte, made string) error {
	if original != nil {
		e.value = string(original)
		_, err := e.Put(f)
		return err
	}
	doc, block, err := e.find(f)
	if block != nil {
		doc.Delete(block...)
		doc.RemoveHeader(made)
	}
	return err
}

// find returns the block's lines with its markers, or nil. Anything but one pair
// in order is an error, since a guess could take in text that is not ours.
func (e editor) find(f *part.File) (*text.Doc, []*text.Line, error) {
	doc, err := text.Of(f)
	if err != nil {
		return nil, nil, err
	}
	area, _ := text.Place{Section: e.place.Section}.In(doc) // only a pattern can fail
	numbers := func(marker string) (numbers []int) {
		for _, line := range doc.FindTrimmed(marker) {
			if area.Contains(line) {
				numbers = append(numbers, line.Index+1)
			}
		}
		return numbers
	}
	switch begins, ends := numbers(e.begin), numbers(e.end); {
	case begins == nil && ends == nil:
		return doc, nil, nil
	case len(begins) == 1 && len(ends) == 1 && begins[0] < ends[0]:
		return doc, slices.Clone(doc.Lines[begins[0]-1 : ends[0]]), nil
	default:
		return nil, nil, fmt.Errorf("expected one marker %q and then one %q, but found them on lines %v and %v; repair them by hand", e.begin, e.end, begins, ends)
	}
}

// isMarker forgives an editor that has indented the line or trimmed it.
func (e editor) isMarker(line string) bool {
	return slices.Contains([]string{strings.TrimSpace(e.begin), strings.TrimSpace(e.end)}, strings.TrimSpace(line))
}
