package line

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/text"
)

func (e editor) Put(f *part.File) (edit part.Edit, err error) {
	s, err := e.search(f)
	if err != nil {
		return edit, err
	}
	chosen, err := e.choose(s)
	if err != nil {
		return edit, err
	}
	edit = part.Edit{Matches: len(s.exact) + len(s.others), Warning: e.doubt(s, chosen)}
	if edit.Matches == 0 {
		edit.Changed, edit.Detail = true, "added"
		edit.Made, err = s.area.Add(e.text)
		return edit, err
	}
	copies := e.copies(s, chosen)
	continued, err := e.continuations(s, chosen)
	if err != nil || len(chosen)+len(copies) == 0 {
		return edit, err
	}

	edit.Changed, edit.Detail = true, "removed its copies"
	if len(chosen) > 0 {
		s.note(&edit, "replaced", slices.Concat(chosen, continued))
	}
	going := text.InOrder(append(copies, continued...))
	edit.Original = save(s.doc, text.InOrder(slices.Concat(s.exact, chosen, going)), going)
	s.doc.Delete(going...)
	for _, line := range text.InOrder(chosen) {
		s.doc.Replace(line, e.text)
	}
	return edit, nil
}

func (e editor) Check(f *part.File) (string, error) {
	s, err := e.search(f)
	if err != nil || s.exact == nil {
		return part.Missing, err
	}
	chosen, err := e.choose(s)
	switch {
	case len(chosen) > 0:
		return fmt.Sprintf("has another value on line %d", chosen[0].Index+1), err
	case len(e.copies(s, nil)) > 0:
		return "is there more than once", err
	}
	return "", err
}

// note puts the lines that go in an edit's report.
func (s search) note(edit *part.Edit, verb string, lines []*text.Line) {
	lines = text.InOrder(lines)
	edit.Detail = verb + " " + s.list(lines)
	if !s.secret {
		edit.Replaced = text.Texts(lines)
	}
}

// unwanted returns what a removal is about: the exact line, or with a key or a
// pattern, all that match.
func (e editor) unwanted(f *part.File) (s search, lines []*text.Line, err error) {
	if e.Key == "" && e.Regexp == "" {
		e.guess = key{}
	}
	s, err = e.search(f)
	if errors.Is(err, text.ErrNoRegion) {
		return s, nil, nil
	}
	return s, s.all(), err
}

func (e editor) Removes(f *part.File) (bool, error) {
	_, lines, err := e.unwanted(f)
	return len(lines) > 0, err
}

func (e editor) Remove(f *part.File) (edit part.Edit, err error) {
	s, lines, err := e.unwanted(f)
	if err != nil {
		return edit, err
	}
	edit = part.Edit{Matches: len(lines), Changed: len(lines) > 0, Warning: e.leftInBlock(s)}
	continued, err := e.continuations(s, lines)
	if err != nil || !edit.Changed {
		return edit, err
	}
	lines = append(lines, continued...)
	s.note(&edit, "removed", slices.Clone(lines))
	s.doc.Delete(lines...)
	return edit, nil
}

// Current returns our line, else the last one that it would replace.
func (e editor) Current(f *part.File) ([]byte, error) {
	s, err := e.search(f)
	if errors.Is(err, text.ErrNoRegion) {
		return nil, nil
	}
	chosen, _ := e.choose(s)
	switch {
	case s.exact != nil && len(chosen) == 0:
		return []byte(e.text), nil
	case len(chosen) > 0:
		return []byte(chosen[len(chosen)-1].Text), nil
	case s.others != nil && !e.guess.repeats:
		return []byte(s.others[len(s.others)-1].Text), nil
	}
	return nil, err
}
