package plan

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// checkConflicts refuses steps that undo each other, and an end result that a
// second run would change again.
func (p *planner) checkConflicts(t *target) *Fault {
	if len(t.steps) > 1 {
		if fault := cmp.Or(p.conflictOfSubjects(t), t.conflictOfNesting()); fault != nil {
			return fault
		}
		if fault := p.conflictOfEffects(t); fault != nil {
			return fault
		}
	}
	if err := p.checkSettles(t); err != nil {
		return &Fault{t.lastWriter().index, err}
	}
	return nil
}

func conflict(first, second *step, subject string) *Fault {
	return &Fault{second.index, fmt.Errorf("it conflicts with resource %d over the %s of %s; keep one of them", first.index+1, subject, first.target.Path)}
}

// conflictOfSubjects finds two steps that say different things of one subject.
func (p *planner) conflictOfSubjects(t *target) *Fault {
	bySubject := claim.Index[*step]{}
	var wholes []*step
	for i, next := range t.steps {
		earlier := bySubject.Find(next.claim)
		if next.removesPath() {
			earlier = t.steps[:i]
		} else if claim.IsWhole(next.claim) {
			earlier, wholes = append(earlier, wholes...), append(wholes, next)
		}
		if at := slices.IndexFunc(earlier, next.contradicts); at >= 0 {
			return conflict(earlier[at], next, claim.Describe(earlier[at].claim))
		}
		bySubject.Add(next.claim, next)
	}
	return nil
}

func (s *step) contradicts(earlier *step) bool {
	switch {
	case s.state == kind.Forgotten || earlier.state == kind.Forgotten:
		return s.renews(earlier.claim) || earlier.renews(s.claim)
	case s.wanted() && earlier.wanted():
		return claim.Differ(s.claim, earlier.claim)
	case s.removesPath():
		return earlier.wanted()
	}
	return earlier.Editor != nil && claim.Cancels(s.claim, earlier.claim)
}

// conflictOfEffects finds a step that a later one undoes.
func (p *planner) conflictOfEffects(t *target) *Fault {
	last := t.lastWriter()
	isRewrittenLater := last.rewrote()
	for i, s := range t.steps[:len(t.steps)-1] {
		isRewrittenLater = isRewrittenLater && s != last
		if !s.wanted() || p.stopped() != nil {
			continue
		}
		if s.Editor != nil && isRewrittenLater && !holdsIn(s, t.After.Content.File()) {
			return conflict(s, t.undoer(i), claim.Describe(s.claim))
		}
		// A resource for attributes may refine what another kind set. Nothing else may.
		for _, attr := range claim.Attrs {
			if p.attributes.Check(attr, s.claim, t.After) == "" {
				continue
			}
			if by := t.setter(attr); by != s && (!claim.IsAttributes(by.claim) || claim.IsAttributes(s.claim)) {
				return conflict(s, by, "attributes")
			}
		}
	}
	return nil
}

func holdsIn(s *step, f *part.File) bool {
	reason, err := s.Editor.Check(f)
	return reason == "" && err == nil
}

// undoer runs the steps again, to find the first that undoes the one at index.
func (t *target) undoer(index int) *step {
	f := part.Open(t.Before.Content.Bytes)
	for i, s := range t.steps {
		if s.replay(f) != nil || i > index && !holdsIn(t.steps[index], f) {
			return t.steps[max(i, index+1)]
		}
	}
	return t.steps[len(t.steps)-1]
}

// replay does to a file what the step does to content.
func (s *step) replay(f *part.File) error {
	switch {
	case s.setsAll():
		data, err := s.content.Bytes()
		f.Replace(data)
		return err
	case s.Editor != nil && s.state != kind.Forgotten:
		_, err := s.applyEdit(f)
		return err
	}
	return nil
}

// isIdleOn reports whether the step is an edit that would leave the file as it is.
func (s *step) isIdleOn(f *part.File) bool {
	switch {
	case s.Editor == nil:
		return false
	case s.wanted():
		return holdsIn(s, f)
	}
	removes, err := s.Editor.Removes(f)
	return !removes && err == nil
}

var errUnsettled = errors.New("a second run would change the file again, so nothing was changed; " +
	"check that a pattern selects one line, and that what is written ends up where it is looked for")

// checkSettles runs the edits again on their own result.
func (p *planner) checkSettles(t *target) error {
	if !t.Rewritten() || t.After.Content == nil || !slices.ContainsFunc(t.steps, func(s *step) bool { return s.Editor != nil }) {
		return nil
	}
	if !slices.ContainsFunc(t.steps, func(s *step) bool { return !s.isIdleOn(t.After.Content.File()) }) {
		return nil
	}
	f := part.Open(t.After.Content.Bytes)
	f.Secret = t.Sensitive
	for _, s := range t.steps {
		if err := errors.Join(p.ctx.Err(), s.replay(f)); err != nil {
			return fmt.Errorf("a second run would fail, so nothing was changed: %w", err)
		}
	}
	result, err := t.After.Content.Bytes()
	if err != nil {
		return err
	}
	again, err := f.Bytes()
	if err == nil && !bytes.Equal(again, result) {
		return errUnsettled
	}
	return err
}
