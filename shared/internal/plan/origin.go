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

// addToken puts the instance's token and an origin on next, which takes the place
// of prior. Instances that want the same value share the claim. One that wants
// another is a successor: the earlier tokens go, and the origin passes to it.
func (p *planner) addToken(s *step, next *state.Claim, prior state.Claim) {
	next.Tokens = []string{p.instance.Token}
	switch { // tokens stand in the order in which they came
	case prior.Digest != next.Digest:
	case slices.Contains(prior.Tokens, p.instance.Token):
		next.Tokens = prior.Tokens
	default:
		next.Tokens = slices.Concat(p.withoutLost(prior.Tokens, s.target), next.Tokens)
	}
	if prior.Origin == nil {
		prior = p.receipted(s)
	}
	p.setOrigin(s, next, prior)
	p.Receipt = append(p.Receipt, state.Entry{Path: s.target.Path, Type: string(s.target.After.Type), Claims: []state.Claim{*next}})
}

// withoutLost drops, in a create, the tokens that a killed run may never have
// stored. The tool is then creating that very thing again.
func (p *planner) withoutLost(tokens []string, t *target) []string {
	if p.instance.Entries != nil || p.MayBeLost == nil {
		return tokens
	}
	kept := slices.DeleteFunc(slices.Clone(tokens), p.MayBeLost)
	if len(kept) < len(tokens) && p.Receipt == nil { // once for a tree
		p.warn("%s was written by an apply that was killed; this resource takes that one's place, and its destroy undoes that write", t.Path)
	}
	return kept
}

// setOrigin notes on next how things stood before the first of the claims that it succeeds.
func (p *planner) setOrigin(s *step, next *state.Claim, prior state.Claim) {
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
	isFirstChange := !origin.Added && !origin.Replaced && (prior.Origin == nil || p.kinds.Holds(prior, s.before))
	// After an undo, only the receipt knows of an original, which stands there again.
	isUndone := origin.Replaced && prior.Tokens == nil && origin.Saved == "" && s.before.Exists() && !p.kinds.Holds(prior, s.before)
	if s.rewrote() && (isFirstChange || isUndone) {
		p.keepOriginal(s, &origin)
		claim.SetOption(next, claim.Made, s.edit.Made)
		if s.before.Exists() && s.before.Type != s.after.Type {
			claim.SetOption(next, claim.ReplacedType, string(s.before.Type))
		}
	}
	keepOriginOptions(next, prior)
	next.Origin = &origin
}

// keepOriginOptions carries over what belongs to an origin, which has no field for it.
func keepOriginOptions(next *state.Claim, prior state.Claim) {
	for _, name := range []string{claim.Made, claim.ReplacedType} {
		claim.SetOption(next, name, claim.Option(prior, name))
	}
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
	if s.Editor != nil {
		original = nil
		if s.edit.Original != nil {
			original = view.InMemory(s.edit.Original)
		}
	}
	origin.Added, origin.Replaced = original == nil, original != nil
	if origin.Replaced && p.ending.Revert && p.OriginalsDir != "" {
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

// handOver passes the duty to remove what an instance created, from dir up to
// top, to another that still uses it.
func (p *planner) handOver(node *view.Node, top string) bool {
	for entry := range p.State.Under(node.Path) {
		user, err := p.Disk.At(entry.Path)
		if err != nil || !user.After.Exists() {
			continue
		}
		claims := p.target(user).claims
		for i, c := range claims {
			if c.Origin == nil || claim.IsAttributes(c) || p.isEnding(entry.Path, c) || user != node && !c.Origin.Created {
				continue
			}
			origin := *c.Origin
			if user == node {
				origin.Created, origin.Added = true, origin.Added || node.After.Type == fsys.Dir
			}
			if top != user.Path {
				origin.Parents = top
			}
			claims[i].Origin = &origin
			return true
		}
	}
	return false
}
