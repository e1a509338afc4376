package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// review decides what becomes of a claim that no step speaks for. A manager's
// own claim yields what is broken; another's does so only under takeover.
func (p *planner) review(t *target, old *state.Claim) (stays bool, fault *Fault) {
	by, fault := p.breakingStep(t, *old)
	isOwnEdit := by != nil && by.claim.Manager == old.Manager && by.Editor != nil
	switch {
	case fault != nil:
		return false, fault
	case by == nil:
	case old.Absent:
		p.bringsBack(by, t, *old)
		return false, nil
	case isOwnEdit && claim.IsWhole(*old) && claim.TypeOf(*old) == fsys.File:
		// The file stays watched. An edit by hand stays drift.
		if p.kinds.Holds(*old, t.Before) {
			old.Digest, _ = t.After.Content.Digest()
		}
	default:
		if isOwnEdit && claim.IsPart(*old) && by.claim.Kind != old.Kind {
			p.warn("%s: this edits the %s, which is no longer claimed; applying that again will undo this", t.Path, claim.Describe(*old))
		}
		return false, by.mayBreak(*old, claim.Describe(*old), t.Path)
	}
	if fault := p.reviewAttrs(t, old); fault != nil {
		return false, fault
	}
	return !claim.IsAttributes(*old) || old.Mode+old.Owner+old.Group != "", nil
}

// reviewAttrs takes from a claim the attributes that steps set otherwise.
func (p *planner) reviewAttrs(t *target, old *state.Claim) *Fault {
	for _, attr := range claim.Attrs {
		if !t.After.Exists() || p.attributes.Check(attr, *old, t.After) == "" {
			continue
		}
		by, wanted := t.setter(attr), attr.In(old)
		if by == nil && t.Before.Exists() && p.attributes.Check(attr, *old, t.Before) == "" {
			by = t.lastWriter() // a new owner cost the file a special bit
		}
		if by == nil {
			continue
		}
		if fault := by.mayBreak(*old, fmt.Sprintf("%s %s", attr, *wanted), t.Path); fault != nil {
			return fault
		}
		*wanted = ""
	}
	return nil
}

// reviewNewParent ends the removals of a directory that is made to hold a path.
func (p *planner) reviewNewParent(t *target) *Fault {
	if t.Before.Exists() || !t.After.Exists() || t.firstWriter < 0 || p.Outcomes[t.firstWriter].first == nil {
		return nil
	}
	t.claims = slices.DeleteFunc(t.claims, func(old state.Claim) bool {
		isBroken := old.Absent && claim.IsWhole(old)
		if isBroken {
			p.bringsBack(p.Outcomes[t.firstWriter].first, t, old)
		}
		return isBroken
	})
	return nil
}

// bringsBack announces the end of another manager's removal. That forbids
// nothing, since a removal is often done once to make room.
func (p *planner) bringsBack(by *step, t *target, old state.Claim) {
	if !by.overrules(old) {
		p.warn("%s: this brings back the %s that %s removed", t.Path, claim.Describe(old), old.Manager)
	}
}

// manySteps is where asking each step about a claim costs more than checking it.
const manySteps = 16

// breakingStep returns the step that breaks the content of an old claim, or nil.
// A claim that had drifted is still defended against a step that conflicts with it.
func (p *planner) breakingStep(t *target, old state.Claim) (*step, *Fault) {
	if !t.Rewritten() && len(t.steps) < manySteps && t.conflictingStep(old) == nil {
		return nil, nil
	}
	reason, err := p.kinds.CheckContent(old, t.After)
	if reason == "" && err == nil {
		return nil, nil
	}
	if s := t.conflictingStep(old); s != nil || !t.Rewritten() {
		return s, nil
	}
	switch by := t.lastWriter(); {
	case err != nil && old.Absent:
		return nil, nil
	case claim.IsWhole(old) || by.Editor == nil:
		return by, nil
	case err == nil && p.kinds.Holds(old, t.Before):
		return by, nil
	case err == nil || errors.Is(err, claim.ErrNoDigest):
		return nil, nil
	}
	return p.reviewUnchecked(t, old, err)
}

// reviewUnchecked is breakingStep for a claim that cannot be checked on the end
// result. Without its plugin, any edit may break it, so only takeover lets
// another manager write. The claim then stays, for drift to check.
func (p *planner) reviewUnchecked(t *target, old state.Claim, cause error) (*step, *Fault) {
	held := p.kinds.Holds(old, t.Before)
	lack := p.kinds.LacksPlugin(old)
	stranger := slices.IndexFunc(t.steps, func(s *step) bool { return s.rewrote() && !s.overrules(old) })
	switch {
	case lack == nil && held: // the plugin can no longer read the file
		return t.lastWriter(), nil
	case lack != nil && stranger >= 0 && t.Before.Exists():
		return nil, &Fault{t.steps[stranger].index, fmt.Errorf("%w: %s claims the %s of %s, and to tell whether this change would break it %w. "+
			"Make the change with that plugin at hand, %w, or drop the claim: %s",
			state.ErrConflict, old.Manager, claim.Describe(old), t.Path, &kind.NeedsPluginError{Kind: old.Kind, Err: lack},
			option.Advice("{set takeover} to write unchecked"), forgetCommand(old, t.Path))}
	}
	p.warn("%s: cannot tell whether %s's claim on %s still holds: %v", t.Path, old.Manager, claim.Describe(old), cmp.Or(lack, cause))
	return nil, nil
}

// conflictingStep returns a step that wants another value for what old claims,
// or by which its manager now wants none.
func (t *target) conflictingStep(old state.Claim) *step {
	for _, steps := range [][]*step{t.bySubject.Find(old), t.steps} { // the likely ones first
		if at := slices.IndexFunc(steps, func(s *step) bool { return s.conflictsWith(old) }); at >= 0 {
			return steps[at]
		}
	}
	return nil
}

func (s *step) conflictsWith(old state.Claim) bool {
	switch {
	case s.wanted() && old.Absent && (claim.IsWhole(old) || claim.SameSubject(s.claim, old)):
		return true
	case s.wanted() && !old.Absent && claim.Differ(s.claim, old):
		return true
	}
	return (s.wanted() || s.state == kind.Absent && s.claim.Manager == old.Manager && !old.Absent) && s.overlaps(old)
}

func (s *step) overlaps(old state.Claim) bool {
	editor, ok := s.Editor.(part.Overlapper)
	return ok && s.claim.Kind == old.Kind && s.claim.Scope == old.Scope && s.claim.Digest != old.Digest && editor.Overlaps(old)
}

func (s *step) overrules(old state.Claim) bool { return s.takeover || s.claim.Manager == old.Manager }

func (s *step) mayBreak(old state.Claim, what, path string) *Fault {
	if s.overrules(old) {
		return nil
	}
	return &Fault{s.index, fmt.Errorf("%w: %s claims the %s of %s, which this change would break. "+
		"Make the change with %[2]s, %[5]w to %s, or drop the claim: %s",
		state.ErrConflict, old.Manager, what, path, option.Advice("{set takeover} to move the claim"), s.claim.Manager, forgetCommand(old, path))}
}

func forgetCommand(c state.Claim, path string) string {
	command := fmt.Sprintf("ensure state forget %s --manager %s", shellWord(path), shellWord(c.Manager))
	if claim.IsPart(c) {
		command += " --key " + shellQuote(claim.ShownKey(c))
	}
	return command
}

// shellWord quotes text only if a shell would not take it as it is.
func shellWord(text string) string {
	if strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-./") == "" {
		return text
	}
	return shellQuote(text)
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
