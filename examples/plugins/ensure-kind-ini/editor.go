package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

type editor struct{}

var _ kind.Editor = editor{}

var errAmbiguous = errors.New("the edit would change how this key or one beside it is read; look for uneven indentation, a final \\, or a comment with no space after its #")

func (editor) Get(content []byte, at kind.Address) (string, bool, error) {
	d, err := parseDocument(content)
	if err != nil {
		return "", false, err
	}
	found := d.outline(at).found
	return d.valueOf(found), found != nil, nil
}

// valueOf gives several lines for a key whose value runs on or whose copies
// differ. No resource can want that, so it shows as drift.
func (d *document) valueOf(copies []setting) string {
	var values []string
	for _, s := range copies {
		values = append(values, s.value)
		for _, l := range d.lines[s.first+1 : s.last+1] {
			values = append(values, l.text)
		}
	}
	return strings.Join(slices.Compact(values), "\n")
}

func (editor) Set(content []byte, at kind.Address, value string) ([]byte, error) {
	d, err := parseDocument(content)
	if err != nil {
		return nil, err
	}
	before := d.outline(at)
	found := before.found
	if err := checkSingleLines(found); err != nil {
		return nil, err
	}
	if len(found) == 1 && found[0].value == value {
		return content, nil
	}
	for _, s := range found {
		if s.value != found[0].value {
			return nil, fmt.Errorf("lines %d and %d give the key different values; remove one, or use line or block for a key that repeats", found[0].first+1, s.first+1)
		}
		if s.value != value {
			s.separator = cmp.Or(s.separator, before.separatorFor(at))
			d.lines[s.first].text = s.withValue(value).String()
		}
	}
	if found == nil {
		d.add(before, at, value)
	}
	edited, found, ok := d.reread(before, at)
	if !ok || found == nil || edited.valueOf(found) != value {
		return nil, errAmbiguous
	}
	return edited.bytes(), nil
}

func (editor) Remove(content []byte, at kind.Address) ([]byte, error) {
	d, err := parseDocument(content)
	if err != nil {
		return nil, err
	}
	before := d.outline(at)
	found := before.found
	if err := checkSingleLines(found); err != nil {
		return nil, err
	}
	for _, s := range slices.Backward(found) {
		d.delete(s.first)
		d.dropIfEmpty(s.header)
	}
	edited, found, ok := d.reread(before, at)
	if !ok || found != nil {
		return nil, errAmbiguous
	}
	return edited.bytes(), nil
}

func checkSingleLines(settings []setting) error {
	for _, s := range settings {
		if s.last > s.first {
			return fmt.Errorf("lines %d to %d seem to be one value, and ini edits only values of one line", s.first+1, s.last+1)
		}
	}
	return nil
}

// reread parses an edited document afresh, and finds the settings at an
// address. It is ok if all the others have kept their meaning.
func (d *document) reread(before outline, at kind.Address) (edited *document, found []setting, ok bool) {
	edited, err := parseDocument(d.bytes())
	if err != nil {
		return nil, nil, false
	}
	after := edited.outline(at)
	return edited, after.found, slices.EqualFunc(before.others, after.others, func(a, b setting) bool {
		return a.entry == b.entry && a.section == b.section && a.last-a.first == b.last-b.first
	})
}
