package text

import "github.com/ensure-suite/terraform-provider-ensure/shared/pyregexp"

// An Anchor says where new lines go, as the options of the same names do.
type Anchor struct {
	After, Before          string
	FirstMatch, IgnoreCase bool
}

// Place returns the index at which to insert, between from and to.
func (a Anchor) Place(d *Doc, from, to int) (int, error) {
	pattern, offset := a.Before, 0
	if pattern == "" {
		pattern, offset = a.After, 1
	}
	switch pattern {
	case "BOF":
		return from, nil
	case "", "EOF":
		return to, nil
	}
	matches, err := d.Grep(pattern, a.IgnoreCase, from, to)
	switch {
	case len(matches) == 0:
		return to, err
	case a.FirstMatch:
		return matches[0] + offset, err
	}
	return matches[len(matches)-1] + offset, err
}

// Grep returns the indexes, between from and to, of the lines that match.
func (d *Doc) Grep(pattern string, ignoreCase bool, from, to int) ([]int, error) {
	re, err := pyregexp.Compile(pattern, ignoreCase)
	if err != nil {
		return nil, err
	}
	var matches []int
	for i := from; i < to; i++ {
		matched, err := re.Match(d.Lines[i].Text)
		if err != nil {
			return nil, err
		}
		if matched {
			matches = append(matches, i)
		}
	}
	return matches, nil
}
