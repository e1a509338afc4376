package plan

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/named"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// endDropped ends what the instance held before and none of its steps wants
// now: a line whose key changed, or a file that left a tree's source.
func (p *planner) endDropped(steps []*step) error {
	if p.instance == nil {
		return nil
	}
	renewed := map[string]bool{}
	for _, s := range steps {
		renewed[s.target.Path] = p.receipted(s).Kind != ""
	}
	return p.endClaims(slices.DeleteFunc(slices.Clone(p.instance.Entries), func(e state.Entry) bool { return renewed[e.Path] }))
}

// endClaims ends the instance's claims, children first.
func (p *planner) endClaims(entries []state.Entry) error {
	for _, entry := range slices.Backward(entries) {
		node, err := p.Disk.At(entry.Path)
		if err != nil {
			return err
		}
		t := p.target(node)
		c, isLast := p.withdraw(t, entry.Claims[0])
		// An earlier token may be of a create that a killed Terraform never stored.
		if !isLast && p.ending.Revert && slices.Index(c.Tokens, p.instance.Token) > 0 && c.Origin != nil && c.Origin.Saved != "" {
			p.warn("%s is left as it is, since an earlier resource of %s claims it too. If that one was lost with a killed apply, "+
				"what it replaced is in %s", t.Path, c.Manager, filepath.Join(p.OriginalsDir, c.Origin.Saved))
		}
		if !isLast || !p.ending.Revert && !p.ending.Delete {
			continue
		}
		if err := p.endClaim(t, c, 0); err != nil {
			return err
		}
	}
	return nil
}

// endClaim reverts or deletes a claim that has been taken off its target, for the resource at index.
func (p *planner) endClaim(t *target, c state.Claim, index int) error {
	before := t.After
	t.draft = nil // it has not been edited yet, and is about to be outdated
	if before.Exists() {
		if err := p.revert(t, c); err != nil {
			t.After = before
			p.warn("%s is left as it is: %v", t.Path, err)
		}
	} else if c.Origin.Replaced && p.ending.Revert {
		p.warn("%s has been deleted since, so what it replaced is not put back", t.Path)
	}
	if t.After.Exists() {
		t.writeWith(p.ending.Write)
	}
	if t.After != before {
		t.touchedBy(index)
	}
	if t.After.Exists() {
		return nil
	}
	return p.removeParents(t.Node, c.Origin.Parents, index)
}

// isEnding reports whether a claim is one of those that the plan ends.
func (p *planner) isEnding(path string, c state.Claim) bool {
	return slices.Contains(c.Tokens, p.ending.Token) || p.leftovers[named.Of(path, c)]
}

// withdraw takes the instance's token off its claim, and the claim off the
// path if that was the last. With no record of the token and no successor, the
// receipt stands in for the claim.
func (p *planner) withdraw(t *target, receipted state.Claim) (c state.Claim, isLast bool) {
	at := p.claimAt(t)
	if at < 0 { // an undo brings a claim back with no token
		at = slices.IndexFunc(t.claims, func(c state.Claim) bool {
			return c.Tokens == nil && c.Origin != nil && c.Manager == receipted.Manager && claim.SameSubject(c, receipted)
		})
	}
	if at < 0 {
		return receipted, !slices.ContainsFunc(t.claims, func(c state.Claim) bool {
			return c.Manager == receipted.Manager && claim.SameSubject(c, receipted) && len(c.Tokens) > 0
		})
	}
	c = t.claims[at]
	if len(c.Tokens) > 1 {
		t.claims[at].Tokens = slices.DeleteFunc(slices.Clone(c.Tokens), func(token string) bool { return token == p.instance.Token })
		return c, false
	}
	t.claims = slices.Delete(t.claims, at, at+1)
	c.Origin = cmp.Or(c.Origin, receipted.Origin)
	return c, true
}

// removeParents removes the directories, up to top, that were made for a path
// that has gone, as far as they are empty and unclaimed.
func (p *planner) removeParents(gone *view.Node, top string, index int) error {
	for dir := gone.Parent; top != "" && dir != nil && fsys.Within(dir.Path, top); dir = dir.Parent {
		children, err := dir.Children()
		if err != nil {
			return err
		}
		t := p.target(dir)
		if dir.After.Exists() && (dir.After.Type != fsys.Dir || len(children) > 0 || slices.ContainsFunc(t.claims, claim.IsPresent) || fsys.IsMount(dir.Path)) {
			p.handOver(dir, top)
			return nil
		}
		t.After = view.Snapshot{}
		t.touchedBy(index)
	}
	return nil
}
