package line

import (
	"fmt"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/text"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// choose returns the other lines that must become ours.
func (e editor) choose(s search) ([]*text.Line, error) {
	var chosen []*text.Line
	switch all := s.all(); {
	case s.others == nil:
		return nil, nil
	case e.guess.repeats:
		return nil, fmt.Errorf("refusing to replace %s, since its first word often starts unrelated lines; %w", s.list(s.others),
			option.Advice("{set match=exact} to add the line, or {key} or {regexp} to say which line it replaces"))
	case e.OnMultiple == "first":
		chosen = all[:1]
	case e.OnMultiple == "last":
		chosen = all[len(all)-1:]
	case e.OnMultiple == "all" || len(all) == 1:
		chosen = all
	case s.exact == nil:
		return nil, fmt.Errorf("%d lines match %s: %s; %w", len(s.others), e.selector(s), s.list(s.others),
			option.Advice("set {on_multiple} to first, last or all, or narrow the match with {key} or {regexp}"))
	}
	return slices.DeleteFunc(chosen, s.isExact), nil
}

func (s search) isExact(line *text.Line) bool { return stands(line, s.exact) }

// stands reports whether a line is among some that are in order.
func stands(line *text.Line, among []*text.Line) bool {
	_, found := slices.BinarySearchFunc(among, line.Index, func(l *text.Line, index int) int { return l.Index - index })
	return found
}

// copies returns the lines that would only repeat another of ours, once the
// chosen ones are ours too. A line is no copy if it is structure, if it stands
// in another scope, or if it undoes a match between the two.
func (e editor) copies(s search, chosen []*text.Line) (copies []*text.Line) {
	if text.IsStructure(e.text) || text.GoesOn(e.text) {
		return nil
	}
	var kept *text.Line
	for _, line := range s.all() {
		switch {
		case !s.isExact(line) && !stands(line, chosen):
			if e.OnMultiple != "first" && e.OnMultiple != "last" {
				kept = nil
			}
		case kept == nil || !s.doc.Together(kept, line):
			kept = line
		case e.OnMultiple == "last" || e.OnMultiple != "first" && !s.isExact(kept) && s.isExact(line):
			copies, kept = append(copies, kept), line
		default:
			copies = append(copies, line)
		}
	}
	return text.InOrder(copies)
}

// continuations returns the lines that must go along with these. It refuses
// those that may as well be settings of their own.
func (e editor) continuations(s search, lines []*text.Line) (all []*text.Line, err error) {
	for _, line := range lines {
		if s.isExact(line) && e.Wanted() || text.GoesOn(e.text) || s.doc.IsContinued(line) {
			continue
		}
		more := s.doc.Continuation(line)
		isUnsure := func(next *text.Line) bool {
			return !s.doc.IsContinued(next) || text.Indent(next.Text) <= text.Indent(line.Text)
		}
		if slices.ContainsFunc(more, isUnsure) {
			return nil, fmt.Errorf("%s seems to go on in %s, which would be left behind; manage all of it with block or setting, or join it into one line",
				s.list([]*text.Line{line}), s.list(more))
		}
		all = append(all, more...)
	}
	return all, nil
}
