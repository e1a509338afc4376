package plan

import (
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// reconcile reviews a path's recorded claims against its end result, and adds
// the new ones.
func (p *planner) reconcile(t *target) *Fault {
	if len(t.steps) == 0 {
		return p.reviewNewParent(t)
	}
	if fault := p.reviewOtherNames(t); fault != nil {
		return fault
	}
	if p.instance != nil {
		p.followManager(t, t.steps[0].claim.Manager)
	}
	if fault := p.reviewClaims(t); fault != nil {
		return fault
	}
	places := claim.Index[int]{}
	for i, c := range t.claims {
		places.Add(c, i)
	}
	for _, s := range t.steps {
		// A later step may have put back what one removed.
		if s.unrecorded || !s.wanted() && !p.kinds.Holds(s.claim, t.After) {
			continue
		}
		if err := p.recordClaim(s, places); err != nil {
			return &Fault{s.index, err}
		}
	}
	return nil
}

// reviewClaims drops the claims that steps let go of, and reviews those that no step renews.
func (p *planner) reviewClaims(t *target) *Fault {
	if len(t.claims) == 0 {
		return nil
	}
	t.bySubject = claim.Index[*step]{}
	var removals []*step
	for _, s := range t.steps {
		t.bySubject.Add(s.claim, s)
		if s.removesPath() {
			removals = append(removals, s)
		}
	}
	nested := nestingOf(t.steps)
	var kept []state.Claim
	for _, old := range t.claims {
		if fault := p.stopped(); fault != nil {
			return fault
		}
		own := slices.DeleteFunc(append(t.bySubject.Find(old), removals...), func(s *step) bool { return s.claim.Manager != old.Manager })
		if slices.ContainsFunc(own, func(s *step) bool { return s.renews(old) }) && (!old.Absent || p.kinds.Holds(old, t.After)) {
			kept = append(kept, old)
			continue
		}
		if at := slices.IndexFunc(own, func(s *step) bool { return !s.wanted() }); at >= 0 {
			own[at].released = true
			continue
		}
		if others := slices.DeleteFunc(nested.find(old), func(s *step) bool { return s.claim.Manager == old.Manager }); len(others) > 0 {
			if fault := others[0].mayBreak(old, claim.Describe(old), t.Path); fault != nil {
				return fault
			}
			continue
		}
		stays, fault := p.review(t, &old)
		if fault != nil {
			return fault
		}
		if stays {
			kept = append(kept, old)
		}
	}
	t.claims = kept
	return nil
}

// renews reports whether the step's claim takes the place of old.
func (s *step) renews(old state.Claim) bool {
	return !s.unrecorded && s.state != kind.Forgotten && s.claim.Absent == old.Absent && s.claim.Manager == old.Manager && claim.SameSubject(s.claim, old)
}

// recordClaim records a step's claim as it stands at the end of the batch.
// Places index the target's claims.
func (p *planner) recordClaim(s *step, places claim.Index[int]) (err error) {
	t, next := s.target, s.claim
	candidates := places.Find(next)
	at := len(t.claims)
	if i := slices.IndexFunc(candidates, func(at int) bool { return s.renews(t.claims[at]) }); i >= 0 {
		at = candidates[i]
	} else {
		t.claims = append(t.claims, state.Claim{})
		places.Add(next, at)
		p.dropMoved(s)
	}
	prior := t.claims[at]

	switch {
	case s.CreateOnly && !s.rewrote() && prior.Digest != "":
		next.Digest = prior.Digest
	case s.setsAll():
		next.Digest, err = t.After.Content.Digest()
		if err != nil {
			return err
		}
	}
	for _, attr := range claim.Attrs {
		if p.attributes.Check(attr, next, t.After) != "" {
			*attr.In(&next) = ""
		}
	}
	if labeller, ok := s.Editor.(part.Labeller); ok && !next.Sensitive {
		claim.SetOption(&next, claim.Label, labeller.Label(t.Sensitive || !t.After.IsPublic()))
	}
	if s.Validate != "" {
		claim.SetOption(&next, claim.Validated, "true")
	}
	switch {
	case p.instance != nil:
		p.addToken(s, &next, prior)
	// With no origin, a claim that is there already has lost sight of what came before it.
	case !next.Absent && prior.Tokens == nil && (prior.Origin != nil || p.revertible == next.Manager && prior.Kind == ""):
		p.setOrigin(s, &next, prior)
	case next.Digest == prior.Digest:
		next.Tokens, next.Origin = prior.Tokens, prior.Origin
		keepOriginOptions(&next, prior)
	}
	t.claims[at] = next
	p.Named = append(p.Named, Named{t.Path, next})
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
		if node, err := p.Disk.At(entry.Path); err == nil && node.Path == entry.Path {
			former := p.target(node)
			former.claims = slices.DeleteFunc(former.claims, moved)
		}
	}
}
