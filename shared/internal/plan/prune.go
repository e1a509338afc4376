package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/named"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// Prune plans a batch that is all that a manager wants: what the manager has
// claimed besides, and is not also listed, is reverted first. Each such claim gets an outcome, after
// those of the resources.
func Prune(ctx context.Context, host Host, resources []Resource, manager string, alsoListed []Named) (*Plan, []Fault) {
	options := Options{Revertible: manager}
	listed, faults := Apply(ctx, host, resources, options)
	if faults != nil {
		return nil, faults
	}
	leftovers := findLeftovers(host.State, manager, slices.Concat(listed.Named, alsoListed))
	if leftovers == nil {
		return listed, nil
	}

	p := newPlanner(ctx, host, nil, len(resources))
	p.leftovers = map[named.ID]bool{}
	for _, c := range leftovers {
		p.leftovers[named.Of(c.Path, c.Claim)] = true
	}
	for _, c := range slices.Backward(leftovers) {
		if err := cmp.Or(p.revertLeftover(c), context.Cause(ctx)); err != nil {
			return nil, []Fault{{len(resources), err}}
		}
	}
	plan, faults := p.apply(resources, options)
	for _, c := range leftovers {
		node, _ := p.Disk.At(c.Path) // as revertLeftover has found it
		if t := p.target(node); claim.IsValidated(c.Claim) && claim.IsPart(c.Claim) && t.Rewritten() && t.After.Exists() && t.Validate == nil {
			return nil, append(faults, Fault{len(resources), fmt.Errorf("the %s of %s was written under validate, and no resource that is left has a validator for that file; "+
				"list it with state absent and validate, or drop the claim: %s", claim.Describe(c.Claim), c.Path, forgetCommand(c.Claim, c.Path))})
		}
	}
	return plan, faults
}

// findLeftovers passes over Terraform's claims, which its own state vouches for.
func findLeftovers(recorded *state.File, manager string, listed []Named) (leftovers []Named) {
	byPath := map[string]claim.Index[bool]{}
	for _, c := range listed {
		if byPath[c.Path] == nil {
			byPath[c.Path] = claim.Index[bool]{}
		}
		byPath[c.Path].Add(c.Claim, true)
	}
	for entry := range recorded.Under("/") {
		for _, c := range entry.Claims {
			if c.Manager == manager && c.Tokens == nil && byPath[entry.Path].Find(c) == nil {
				leftovers = append(leftovers, Named{entry.Path, c})
			}
		}
	}
	return leftovers
}

func (p *planner) revertLeftover(leftover Named) error {
	node, err := p.Disk.At(leftover.Path)
	if err != nil {
		return err
	}
	// An earlier revert may have handed the claim more to remove.
	t, index := p.target(node), len(p.Outcomes)
	at := slices.IndexFunc(t.claims, func(c state.Claim) bool { return c.Manager == leftover.Manager && claim.SameSubject(c, leftover.Claim) })
	if at < 0 {
		return nil
	}
	c, before := t.claims[at], t.After
	t.claims = slices.Delete(t.claims, at, at+1)
	switch {
	case c.Absent:
	case c.Origin == nil:
		p.warn("%s is left as it is: nothing says what was there before the %s was claimed", t.Path, claim.Describe(c))
	default:
		err = p.endClaim(t, c, index)
	}
	detail := "no longer listed: claim dropped"
	if t.After != before {
		detail = "no longer listed: reverted"
	}
	p.Outcomes = append(p.Outcomes, Outcome{Kind: c.Kind, RealPath: t.Path, Key: claim.ShownKey(c), Changed: true, Detail: detail})
	return err
}
