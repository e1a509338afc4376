package plan

import (
	"path/filepath"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/history"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// undoClaims puts the claims of before a change in the place of those that it
// made, unless a later run has renewed them. undone is the path as the change left it.
//
// It never brings a token back, since it does not change what Terraform has stored.
func (p *planner) undoClaims(t *target, c history.Change, undone view.Snapshot) {
	made, dropped, kept := claim.Index[state.Claim]{}, claim.Index[state.Claim]{}, claim.Index[state.Claim]{}
	for _, added := range c.After.Claims {
		made.Add(added, added)
	}
	t.claims = slices.DeleteFunc(t.claims, func(held state.Claim) bool {
		isMade := slices.ContainsFunc(made.Find(held), func(added state.Claim) bool {
			added.Tokens = held.Tokens
			return history.Equal(added, held)
		})
		if isMade {
			dropped.Add(held, held)
		} else {
			kept.Add(held, held)
		}
		return isMade
	})
	for _, old := range c.Before.Claims {
		isOwn := func(other state.Claim) bool { return other.Manager == old.Manager }
		if slices.ContainsFunc(kept.Find(old), isOwn) {
			continue
		}
		successors := dropped.Find(old)
		switch at := slices.IndexFunc(successors, isOwn); {
		case at < 0:
			old.Tokens = nil
		case old.Tokens != nil:
			old.Tokens = successors[at].Tokens
		}
		if made.Find(old) == nil {
			p.saveOriginalAgain(t, old, undone)
		}
		t.claims = append(t.claims, old)
	}
}

// saveOriginalAgain is for a claim that had ended. Its original was then put
// back, and the copy removed.
func (p *planner) saveOriginalAgain(t *target, c state.Claim, undone view.Snapshot) {
	if c.Origin == nil || c.Origin.Saved == "" || p.original(*c.Origin) != nil || undone.Content == nil || t.After.Content == nil {
		return
	}
	if !claim.IsPart(c) {
		p.Originals[filepath.Base(c.Origin.Saved)] = undone.Content
		return
	}
	editor, err := p.kinds.Recall(c, t.After.Content.File())
	if editor == nil || err != nil {
		return
	}
	if edit, err := editor.Put(part.Open(undone.Content.Bytes)); err == nil && edit.Original != nil {
		p.Originals[filepath.Base(c.Origin.Saved)] = view.InMemory(edit.Original)
	}
}
