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
	found, _ := d.outline(at).split(at)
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
	found, _ := before.split(at)
	if err := checkSingleLines(found); err != nil {
		return nil, err
	}
	for _, s := range found {
		if s.value != found[0].value {
			return nil, fmt.Errorf("lines %d and %d give the key different values; remove one, or use line or block for a key that repeats", found[0].first+1, s.first+1)
		}
		s.separator, s.value = cmp.Or(s.separator, before.separatorFor(at)), value
		d.lines[s.first].text = s.String()
	}
	if found == nil {
		d.add(before, at, value)
	}
	if found, err = d.reread(before, at); err != nil || found == nil || d.valueOf(found) != value {
		return nil, errAmbiguous
	}
	return d.bytes(), nil
}

func (editor) Remove(content []byte, at kind.Address) ([]byte, error) {
	d, err := parseDocument(content)
	if err != nil {
		return nil, err
	}
	before := d.outline(at)
	found, _ := before.split(at)
	if err := checkSingleLines(found); err != nil {
		return nil, err
	}
	for _, s := range slices.Backward(found) {
		d.delete(s.first)
		d.dropIfEmpty(s.header)
	}
	if _, err := d.reread(before, at); err != nil {
		return nil, err
	}
	return d.bytes(), nil
}

func checkSingleLines(settings []setting) error {
	for _, s := range settings {
		if s.last > s.first {
			return fmt.Errorf("lines %d to %d seem to be one value, and ini edits only values of one line", s.first+1, s.last+1)
		}
	}
	return nil
}

// reread returns the settings at an address after an edit, which must have
// left all the others with their meaning.
func (d *document) reread(before outline, at kind.Address) ([]setting, error) {
	_, were := before.split(at)
	found, are := d.outline(at).split(at)
	if !slices.EqualFunc(were, are, func(a, b setting) bool { return a.entry == b.entry && a.section == b.section }) {
		return nil, errAmbiguous
	}
	return found, nil
}
