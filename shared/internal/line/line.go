// Package line keeps one line in a file.
package line

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/text"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

type editor struct {
	*kind.Line
	quiet bool
}

// New returns the editor of a valid spec. A quiet one quotes no text.
func New(spec *kind.Line, quiet bool) (part.Editor, error) {
	e := editor{Line: spec, quiet: quiet || spec.Sensitive}
	if spec.Backrefs {
		return newRewriter(e)
	}
	return e, nil
}

func (e editor) Put(content []byte) (part.Edit, error) {
	s, err := e.search(content)
	if err != nil {
		return part.Edit{}, err
	}
	edit := part.Edit{Content: content, Matches: len(s.exact) + len(s.others)}
	doomed, err := e.choose(s, &edit)
	switch {
	case err != nil:
		return edit, err
	case doomed != nil:
		affected := search{exact: s.exact, others: doomed}.all()
		e.noteReplaced(&edit, "replaced", s.doc, doomed)
		kept := affected[0]
		if s.exact != nil {
			kept = s.exact[0]
		}
		edit.Original = span(s.doc, affected, kept)
		s.doc.Lines[kept].Text = e.Line.Line
		s.doc.Delete(slices.DeleteFunc(affected, func(i int) bool { return i == kept })...)
	case s.exact == nil:
		anchor := text.Anchor{After: e.InsertAfter, Before: e.InsertBefore, FirstMatch: e.FirstMatch, IgnoreCase: e.IgnoreCase}
		place, err := anchor.Place(s.doc, s.from, s.to)
		if err != nil {
			return edit, err
		}
		s.doc.Insert(place, e.Line.Line)
		edit.Detail, edit.Warning = "added", e.invisibleInKey()
	case len(s.exact) > 1:
		edit.Original = span(s.doc, s.exact, s.exact[0])
		s.doc.Delete(s.exact[1:]...)
		edit.Detail = "removed its copies"
	default:
		return edit, nil
	}
	edit.Content = s.doc.Bytes()
	return edit, nil
}

// choose returns the other lines that must give way, and warns of those that
// stay beside a line that is right.
func (e editor) choose(s search, edit *part.Edit) ([]int, error) {
	switch {
	case len(s.others) == 0:
		return nil, nil
	case s.exact != nil && e.OnMultiple != "all":
		edit.Warning = fmt.Sprintf("%s also matches %s", e.selector(), e.list(s.doc, s.others))
		return nil, nil
	case e.guessesKey():
		return nil, fmt.Errorf(`refusing to replace %s, since its first word often starts unrelated lines; %w`, e.list(s.doc, s.others),
			option.Advice("{set match=exact} to add the line, or {key} or {regexp} to say which line it replaces"))
	case len(s.others) == 1 || e.OnMultiple == "all":
		return s.others, nil
	case e.OnMultiple == "first":
		return s.others[:1], nil
	case e.OnMultiple == "last":
		return s.others[len(s.others)-1:], nil
	}
	return nil, fmt.Errorf("%d lines match %s: %s; %w",
		len(s.others), e.selector(), e.list(s.doc, s.others), option.Advice("set {on_multiple} to first, last or all, or narrow the match with {key} or {regexp}"))
}

func (e editor) noteReplaced(edit *part.Edit, verb string, doc *text.Doc, indexes []int) {
	edit.Detail = verb + " " + e.list(doc, indexes)
	if !e.quiet {
		edit.Replaced = texts(doc, indexes)
	}
}

func (e editor) Remove(content []byte) (part.Edit, error) {
	s, err := e.search(content)
	if errors.Is(err, errNoRegion) {
		return part.Edit{Content: content}, nil
	}
	if err != nil {
		return part.Edit{}, err
	}
	doomed := s.exact
	if e.Key != "" || e.Regexp != "" {
		doomed = s.all()
	}
	edit := part.Edit{Matches: len(doomed)}
	e.noteReplaced(&edit, "removed", s.doc, doomed)
	s.doc.Delete(doomed...)
	edit.Content = s.doc.Bytes()
	return edit, nil
}

// Current returns our line, else the last one that it would contend with.
func (e editor) Current(content []byte) ([]byte, error) {
	switch s, err := e.search(content); {
	case errors.Is(err, errNoRegion):
		return nil, nil
	case s.exact != nil:
		return []byte(e.Line.Line), nil
	case len(s.others) > 0 && !e.guessesKey():
		return []byte(s.doc.Lines[s.others[len(s.others)-1]].Text), nil
	default:
		return nil, err
	}
}

func texts(doc *text.Doc, indexes []int) []string {
	var lines []string
	for _, i := range indexes {
		lines = append(lines, doc.Lines[i].Text)
	}
	return lines
}
