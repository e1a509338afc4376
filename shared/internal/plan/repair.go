package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// Repair plans to mend what drift has found, with an outcome for each path. A
// path that cannot be mended stays as it is, and its outcome says why.
func Repair(ctx context.Context, host Host, findings []drift.Entry, past Past) (*Plan, error) {
	p := newPlanner(ctx, host, nil, 0)
	for len(findings) > 0 {
		n := slices.IndexFunc(findings, func(f drift.Entry) bool { return f.Path != findings[0].Path })
		if n < 0 {
			n = len(findings)
		}
		p.repairPath(findings[:n], past)
		findings = findings[n:]
	}
	if faults := p.forEachTarget(p.record); faults != nil {
		return nil, faults[0].Err
	}
	p.collect()
	return &p.Plan, nil
}

func (p *planner) repairPath(findings []drift.Entry, past Past) {
	var reasons []string
	said := map[string]bool{}
	for _, f := range findings {
		if !said[f.Reason] {
			reasons, said[f.Reason] = append(reasons, f.Reason), true
		}
	}
	outcome := Outcome{Kind: findings[0].Kind, RealPath: findings[0].Path, Detail: strings.Join(reasons, "; ")}
	giveUp := p.checkpoint()
	if err := p.mend(findings, past.remembering()); err != nil {
		giveUp()
		outcome.Failure = err
	}
	outcome.Changed = outcome.Failure == nil
	p.Outcomes = append(p.Outcomes, outcome)
}

// checkpoint returns a function that takes back all that is planned for the
// targets which are first met after it.
func (p *planner) checkpoint() func() {
	known := len(p.order)
	return func() {
		for _, t := range p.order[known:] {
			t.After = t.Before
			delete(p.targets, t.Node)
		}
		p.order = p.order[:known]
	}
}

func (p *planner) mend(findings []drift.Entry, past Past) error {
	node, err := p.Disk.At(findings[0].Path)
	switch {
	case err != nil:
		return err
	case node.Path != findings[0].Path:
		return fmt.Errorf("the path now leads to %s", node.Path)
	}
	t := p.target(node)
	// The whole comes before its parts, and those before the attributes.
	claims := slices.Clone(t.claims)
	slices.SortStableFunc(claims, func(a, b state.Claim) int { return rank(a) - rank(b) })
	own, found := claim.Mentions(claims), map[claim.Mention]bool{}
	for _, f := range findings {
		if f.Status == drift.Unchecked {
			return errors.New("it could not be checked")
		}
		found[mentionIn(f)] = true
		if !own[mentionIn(f)] {
			if err := p.mendFromAbove(t, f); err != nil {
				return err
			}
		}
	}
	mended := claim.Index[string]{} // their managers
	for _, c := range claims {
		if claim.IsInherited(c) || !found[claim.MentionOf(c)] {
			continue
		}
		if err := p.mendClaim(t, c, past); err != nil {
			return err
		}
		mended.Add(c, c.Manager)
	}
	if err := t.closeDraft(); err != nil {
		return err
	}
	for _, c := range claims {
		isMended := slices.Contains(mended.Find(c), c.Manager)
		if (isMended || p.holdsAll(c, t.Before)) && !p.holdsAll(c, t.After) {
			return fmt.Errorf("%s's claim on the %s would not hold afterwards", c.Manager, claim.Describe(c))
		}
	}
	return t.needValidator(past, t.wasValidated(past))
}

func mentionIn(f drift.Entry) claim.Mention {
	return claim.Mention{Manager: f.Manager, Kind: f.Kind, Key: f.Key}
}

func rank(c state.Claim) int {
	switch {
	case claim.IsWhole(c):
		return 0
	case claim.IsPart(c):
		return 1
	}
	return 2
}

func (p *planner) holdsAll(c state.Claim, s view.Snapshot) bool {
	isWrong := func(attr claim.Attr) bool { return s.Exists() && p.attributes.Check(attr, c, s) != "" }
	return p.kinds.Holds(c, s) && !slices.ContainsFunc(claim.Attrs, isWrong)
}
