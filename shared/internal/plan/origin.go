package plan

import (
	"crypto/rand"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// enrol puts the instance's token and an origin on next, which takes the place
// of prior. Instances that want the same value share the claim. One that wants
// another is a successor: the earlier tokens go, and the origin passes to it.
func (p *planner) enrol(s *step, next *state.Claim, prior state.Claim) {
	next.Tokens = []string{p.instance.Token}
	if prior.Digest == next.Digest {
		next.Tokens = slices.Compact(slices.Sorted(slices.Values(append(next.Tokens, prior.Tokens...))))
	}
	if prior.Origin == nil {
		prior = p.receipted(s)
	}

	var origin state.Origin
	if prior.Origin == nil {
		origin = state.Origin{Created: !s.before.Exists(), Parents: s.madeParents}
		for _, attr := range claim.Attrs {
			if s.before.Exists() {
				*attr.Before(&origin) = attr.Format(s.before.Attrs)
			}
		}
	} else {
		origin = *prior.Origin
	}
	// What was already right becomes the original when it is first changed,
	// unless someone has edited it meanwhile.
	if s.rewrote() && !origin.Added && !origin.Replaced && (prior.Origin == nil || p.holds(prior, s.before)) {
		p.keepOriginal(s, &origin)
	}
	next.Origin = &origin
	p.Receipt = append(p.Receipt, state.Entry{Path: s.target.Path, Type: string(s.target.After.Type), Claims: []state.Claim{*next}})
}

// followManager moves the instance's claim when its manager has been renamed.
func (p *planner) followManager(t *target, manager string) {
	at := p.claimAt(t)
	if at < 0 || t.claims[at].Manager == manager {
		return
	}
	c, isLast := p.withdraw(t, t.claims[at])
	c.Manager = manager
	if isLast && !slices.ContainsFunc(t.claims, func(other state.Claim) bool { return other.Manager == manager && claim.SameSubject(other, c) }) {
		t.claims = append(t.claims, c)
	}
}

// claimAt returns the index of the claim that has the instance's token, or -1.
func (p *planner) claimAt(t *target) int {
	return slices.IndexFunc(t.claims, func(c state.Claim) bool { return slices.Contains(c.Tokens, p.instance.Token) })
}

// receipted returns the step's claim as the instance's receipt has it, if it does.
func (p *planner) receipted(s *step) state.Claim {
	entries := p.instance.Entries
	if i, found := slices.BinarySearchFunc(entries, s.target.Path, byPath); found && claim.SameSubject(entries[i].Claims[0], s.claim) {
		return entries[i].Claims[0]
	}
	return state.Claim{}
}

func byPath(entry state.Entry, path string) int { return strings.Compare(entry.Path, path) }

func (p *planner) keepOriginal(s *step, origin *state.Origin) {
	original := s.before.Content
	if s.editor != nil {
		if original = nil; s.edit.Original != nil {
			original = view.InMemory(s.edit.Original)
		}
	}
	origin.Added, origin.Replaced = original == nil, original != nil
	if origin.Replaced && p.instance.Revert && p.OriginalsDir != "" {
		origin.Saved = rand.Text()
		p.Originals[origin.Saved] = original
	}
}

// original returns what a claim replaced, or nil if that is lost.
func (p *planner) original(origin state.Origin) *view.Content {
	if origin.Saved == "" || p.OriginalsDir == "" {
		return nil
	}
	path := filepath.Join(p.OriginalsDir, filepath.Base(origin.Saved))
	if info, _ := fsys.Lstat(path); info.Type == fsys.File {
		return view.OnDisk(path, info.Size)
	}
	return nil
}

// bequeath passes the duty to remove what an instance created, from dir up to
// top, to another that still uses it.
func (p *planner) bequeath(node *view.Node, top string) bool {
	for entry := range p.State.Under(node.Path) {
		heir, err := p.disk.At(entry.Path)
		if err != nil || !heir.After.Exists() {
			continue
		}
		claims := p.target(heir).claims
		for i, c := range claims {
			if c.Origin == nil || c.Kind == "mode" || slices.Contains(c.Tokens, p.instance.Token) || heir != node && !c.Origin.Created {
				continue
			}
			origin := *c.Origin
			if heir == node {
				origin.Created, origin.Added = true, origin.Added || node.After.Type == fsys.Dir
			}
			if top != heir.Path {
				origin.Parents = top
			}
			claims[i].Origin = &origin
			return true
		}
	}
	return false
}
