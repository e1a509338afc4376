package plan

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// checkFights refuses steps that undo each other, and an end result that a
// second run would change again.
func (p *planner) checkFights(t *target) *Fault {
	for i, s := range t.steps {
		if rival := p.rivalOf(s, t.steps[i+1:]); rival != nil {
			return &Fault{rival.index, fmt.Errorf("it fights with resource %d over the %s; keep one of them", s.index+1, subject(s, rival))}
		}
	}
	if err := p.checkSettles(t); err != nil {
		return &Fault{t.culprit().index, err}
	}
	return nil
}

func subject(a, b *step) string {
	if a.claim.Kind == "mode" || b.claim.Kind == "mode" || !claim.Rivals(a.claim, b.claim) && claim.SameSubject(a.claim, b.claim) && b.wanted() {
		return "attributes of " + a.target.Path
	}
	return claim.Describe(a.claim) + " of " + a.target.Path
}

// rivalOf returns the later step that s cannot live with, or nil.
func (p *planner) rivalOf(s *step, later []*step) *step {
	t := s.target
	for _, next := range later {
		switch {
		case s.state == kind.Forgotten || next.state == kind.Forgotten:
			if s.renews(next.claim) || next.renews(s.claim) {
				return next
			}
		case s.wanted() && next.removesPath(),
			s.wanted() && next.wanted() && claim.Rivals(s.claim, next.claim),
			s.wanted() != next.wanted() && s.editor != nil && sameValue(s.claim, next.claim):
			return next
		}
	}
	if !s.wanted() || len(later) == 0 {
		return nil
	}
	if s.editor != nil && s.after.Content != t.After.Content && !p.holds(s.claim, t.After) {
		broke := slices.IndexFunc(later, func(next *step) bool { return !p.holds(s.claim, next.after) })
		return later[max(broke, 0)]
	}
	// A mode resource may refine what another kind set. Nothing else may.
	for _, attr := range claim.Attrs {
		if p.Judge.Attr(attr, s.claim, t.After) == "" {
			continue
		}
		if last := t.setter(attr); last != s && (last.claim.Kind != "mode" || s.claim.Kind == "mode") {
			return last
		}
	}
	return nil
}

func sameValue(a, b state.Claim) bool {
	return claim.SameSubject(a, b) && (a.Digest == b.Digest || a.Kind != "line")
}

// setter returns the last step that sets an attribute, or nil.
func (t *target) setter(attr claim.Attr) *step {
	for _, s := range slices.Backward(t.steps) {
		if s.wanted() && *attr.In(&s.claim) != "" {
			return s
		}
	}
	return nil
}

var errUnsettled = errors.New("a second run would change the file again, so nothing was changed; " +
	"check that a pattern selects one line, and that what is written ends up where it is looked for")

// checkSettles runs the edits again on their own result.
func (p *planner) checkSettles(t *target) error {
	if !t.Rewritten() || t.After.Content == nil || !slices.ContainsFunc(t.steps, func(s *step) bool { return s.editor != nil }) {
		return nil
	}
	result, err := t.After.Content.Bytes()
	again := result
	for _, s := range t.steps {
		switch {
		case err != nil:
			return err
		case s.content != nil && s.wanted():
			again, err = s.content.Bytes()
		case s.editor != nil && s.state != kind.Forgotten:
			edit, failure := s.editPart(again)
			if again = edit.Content; failure != nil {
				err = fmt.Errorf("a second run would fail, so nothing was changed: %w", failure)
			}
		}
	}
	if err == nil && !bytes.Equal(again, result) {
		return errUnsettled
	}
	return err
}
