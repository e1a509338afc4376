package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// reconcile weighs a path's recorded claims against its end result, and adds
// the new ones.
func (p *planner) reconcile(t *target) *Fault {
	if len(t.steps) == 0 {
		return nil
	}
	if fault := p.weighOtherNames(t); fault != nil {
		return fault
	}
	if p.instance != nil {
		p.followManager(t, t.steps[0].claim.Manager)
	}
	var kept []state.Claim
	for _, old := range t.claims {
		if t.releases(old) {
			continue
		}
		stays := true
		if !slices.ContainsFunc(t.steps, func(s *step) bool { return s.renews(old) }) {
			var fault *Fault
			if stays, fault = p.weigh(t, &old); fault != nil {
				return fault
			}
		}
		if stays {
			kept = append(kept, old)
		}
	}
	t.claims = kept
	for _, s := range t.steps {
		if s.wanted() {
			if err := p.stake(s); err != nil {
				return &Fault{s.index, err}
			}
		}
	}
	return nil
}

func (s *step) renews(old state.Claim) bool {
	return s.wanted() && s.claim.Manager == old.Manager && claim.SameSubject(s.claim, old)
}

// releases reports whether a step lets go of an old claim.
func (t *target) releases(old state.Claim) bool {
	for _, s := range t.steps {
		if s.wanted() || s.claim.Manager != old.Manager {
			continue
		}
		// A line that is removed by its text alone is not the line that shares its key.
		byText := s.state == kind.Absent && s.claim.Kind == "line" && s.claim.Options["key"]+s.claim.Options["regexp"] == ""
		sameLine := old.Kind == "line" && s.claim.Kind == "line" && old.Digest == s.claim.Digest && old.Scope == s.claim.Scope
		if s.removesPath() || sameLine || !byText && claim.SameSubject(s.claim, old) {
			s.released = true
			return true
		}
	}
	return false
}

// weigh decides what becomes of a claim that no step speaks for. A manager's
// own claim yields what is broken; another's does so only under takeover.
func (p *planner) weigh(t *target, old *state.Claim) (stays bool, fault *Fault) {
	by, fault := p.breaker(t, *old)
	if fault != nil {
		return false, fault
	}
	if by != nil {
		if by.claim.Manager == old.Manager && by.editor != nil && claim.IsWhole(*old) && claim.TypeOf(*old) == fsys.File {
			// The file stays watched. An edit by hand stays drift.
			if p.holds(*old, t.Before) {
				old.Digest, _ = t.After.Content.Digest()
			}
		} else {
			if by.claim.Manager == old.Manager && by.editor != nil && claim.IsPart(*old) && by.claim.Kind != old.Kind {
				p.warn("%s: this edits the %s, which is no longer claimed; applying that again will undo this", t.Path, claim.Describe(*old))
			}
			return false, by.mayBreak(*old, claim.Describe(*old), t.Path)
		}
	}
	for _, attr := range claim.Attrs {
		wanted := attr.In(old)
		if !t.After.Exists() || p.Judge.Attr(attr, *old, t.After) == "" {
			continue
		}
		by := t.setter(attr)
		if by == nil && t.Before.Exists() && p.Judge.Attr(attr, *old, t.Before) == "" {
			by = t.culprit() // a new owner cost the file a special bit
		}
		if by != nil {
			if fault := by.mayBreak(*old, fmt.Sprintf("%s %s", attr, *wanted), t.Path); fault != nil {
				return false, fault
			}
			*wanted = ""
		}
	}
	return old.Kind != "mode" || old.Mode+old.Owner+old.Group != "", nil
}

// breaker returns the step that breaks the content of an old claim, or nil. A
// claim that had drifted is still defended against a step that contends for it.
func (p *planner) breaker(t *target, old state.Claim) (*step, *Fault) {
	var rival *step
	if i := slices.IndexFunc(t.steps, func(s *step) bool { return s.contends(old) }); i >= 0 {
		rival = t.steps[i]
	}
	if rival == nil && !t.Rewritten() {
		return nil, nil
	}
	reason, err := p.Judge.Content(old, t.After)
	switch by := t.culprit(); {
	case reason == "" && err == nil:
		return nil, nil
	case rival != nil:
		return rival, nil
	case claim.IsWhole(old) || by.editor == nil:
		return by, nil
	case err == nil && !p.holds(old, t.Before) || errors.Is(err, claim.ErrNoDigest):
		return nil, nil
	case err == nil:
		return by, nil
	default:
		return p.unjudged(t, old, err)
	}
}

// unjudged is breaker for a claim that cannot be judged on the end result.
// Without its plugin, any edit may break it, so only takeover lets another
// manager write. The claim then stays, for drift to check.
func (p *planner) unjudged(t *target, old state.Claim, cause error) (*step, *Fault) {
	held := p.holds(old, t.Before)
	lack := p.Judge.LacksPlugin(old)
	stranger := slices.IndexFunc(t.steps, func(s *step) bool { return s.rewrote() && !s.overrules(old) })
	switch {
	case lack == nil && held: // the plugin can no longer read the file
		return t.culprit(), nil
	case lack != nil && stranger >= 0 && t.Before.Exists():
		// The collection reads "needs ensure-kind-NAME", and comes back with that plugin.
		return nil, &Fault{t.steps[stranger].index, fmt.Errorf("%w: %s claims the %s of %s, and to tell whether this change would break it "+
			"needs ensure-kind-%s (%s). Make the change with that plugin at hand, "+
			"set takeover to write unchecked, or drop the claim: %s",
			state.ErrConflict, old.Manager, claim.Describe(old), t.Path, old.Kind, lack.Error(), forgetCommand(old, t.Path))}
	}
	p.warn("%s: cannot tell whether %s's claim on %s still holds: %v", t.Path, old.Manager, claim.Describe(old), cmp.Or(lack, cause))
	return nil, nil
}

// contends reports whether the step wants another value for what old claims, or
// its manager now wants none.
func (s *step) contends(old state.Claim) bool {
	if s.wanted() && claim.Rivals(s.claim, old) {
		return true
	}
	line, isLine := s.editor.(interface{ Contends(state.Claim) bool })
	return isLine && (s.wanted() || s.state == kind.Absent && s.claim.Manager == old.Manager) && line.Contends(old)
}

func (p *planner) holds(c state.Claim, s view.Snapshot) bool {
	reason, err := p.Judge.Content(c, s)
	return reason == "" && err == nil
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
		command += " --key " + shellQuote(c.Key)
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

// stake records a step's claim as it stands at the end of the batch.
func (p *planner) stake(s *step) (err error) {
	t, next := s.target, s.claim
	if claim.IsWhole(next) && t.After.Content != nil {
		if next.Digest, err = t.After.Content.Digest(); err != nil {
			return err
		}
	}
	for _, attr := range claim.Attrs {
		if p.Judge.Attr(attr, next, t.After) != "" {
			*attr.In(&next) = ""
		}
	}
	at := slices.IndexFunc(t.claims, s.renews)
	if at < 0 {
		at, t.claims = len(t.claims), append(t.claims, state.Claim{})
		p.dropMoved(s)
	}
	if p.instance != nil {
		p.enrol(s, &next, t.claims[at])
	} else if next.Digest == t.claims[at].Digest {
		next.Tokens, next.Origin = t.claims[at].Tokens, t.claims[at].Origin
	}
	t.claims[at] = next
	return nil
}

// dropMoved drops the claim that s made earlier where its path used to lead.
func (p *planner) dropMoved(s *step) {
	if s.claim.Via == "" {
		return
	}
	for entry := range p.State.Under("/") {
		moved := func(c state.Claim) bool { return (c.Via == s.claim.Via || entry.Path == s.claim.Via) && s.renews(c) }
		if entry.Path == s.target.Path || !slices.ContainsFunc(entry.Claims, moved) {
			continue
		}
		if node, err := p.disk.At(entry.Path); err == nil && node.Path == entry.Path {
			former := p.target(node)
			former.claims = slices.DeleteFunc(former.claims, moved)
		}
	}
}
