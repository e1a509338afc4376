package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// revert takes what a claim wrote out of the view. Its error says why the path must stay.
func (p *planner) revert(t *target, c state.Claim) error {
	origin, before := *c.Origin, t.After
	removes := !claim.IsAttributes(c) && (origin.Added || p.ending.Delete)
	if removes || origin.Replaced {
		// A file that was only to be created is ours to remove while it is as we made it.
		asWritten := c
		if claim.Option(c, claim.CreateOnly) != "" {
			asWritten.Options = nil
		}
		if reason, err := p.kinds.CheckContent(asWritten, before); err != nil {
			return err
		} else if reason != "" {
			return fmt.Errorf("someone has edited it since (%s)", reason)
		}
		var original *view.Content
		if !removes {
			original = p.original(origin)
			if original == nil {
				return errors.New("the original that it replaced is lost")
			}
		}
		if err := p.restore(t, c, original); err != nil {
			return err
		}
	}
	if shared, err := p.yieldToOthers(t, c, before); shared {
		t.After = before
		return err
	}
	switch {
	case !t.After.Exists():
		return nil
	case claim.IsWhole(c) && origin.Replaced && t.After.Type == fsys.File:
		return p.restoreAllAttrs(t, c)
	}
	return p.restoreAttrs(t, c)
}

// restore puts original in the claim's place, or nothing if it is nil.
func (p *planner) restore(t *target, c state.Claim, original *view.Content) error {
	saved := []byte(nil)
	var err error
	was := cmp.Or(fsys.Type(claim.Option(c, claim.ReplacedType)), t.After.Type)
	if original != nil && (claim.IsPart(c) || was == fsys.Link) {
		saved, err = original.Bytes()
		if err != nil {
			return err
		}
	}
	switch {
	case claim.IsPart(c):
		return p.restorePart(t, c, saved)
	case original != nil:
		if was != t.After.Type {
			t.renew(was, 0o600)
		}
		return t.SetContent(original)
	case t.After.Type == fsys.Dir:
		children, err := t.Children()
		if err != nil || len(children) > 0 {
			if err != nil || p.handOver(t.Node, cmp.Or(c.Origin.Parents, t.Path)) {
				return err
			}
			return fmt.Errorf("it still holds %s", children[0].Path)
		}
	}
	t.After = view.Snapshot{}
	return nil
}

func (p *planner) restorePart(t *target, c state.Claim, saved []byte) error {
	f := part.Open(t.After.Content.Bytes)
	editor, err := p.kinds.Recall(c, f)
	if editor == nil || err != nil {
		return err
	}
	if err := editor.Revert(f, saved, claim.Option(c, claim.Made)); err != nil {
		return err
	}
	content, err := f.Bytes()
	if err != nil {
		return err
	}
	needsFile := func(other state.Claim) bool {
		return !other.Absent && (other.Manager != c.Manager || claim.IsWhole(other))
	}
	if c.Origin.Created && len(content) == 0 && !slices.ContainsFunc(t.claims, needsFile) {
		t.After = view.Snapshot{}
		return nil
	}
	if c.Origin.Created {
		p.handOver(t.Node, cmp.Or(c.Origin.Parents, t.Path))
	}
	return t.SetContent(view.InMemory(content))
}

// yieldToOthers reports whether the revert would break a claim that remains. The
// error is nil where that is the same manager's, and so no surprise.
func (p *planner) yieldToOthers(t *target, c state.Claim, before view.Snapshot) (shared bool, err error) {
	if t.After == before {
		return false, nil
	}
	remaining := make([]state.Claim, 0, len(t.claims))
	for _, other := range t.claims {
		if other.Manager != c.Manager && !other.Absent && t.After.Exists() {
			if lack := p.kinds.LacksPlugin(other); lack != nil {
				return true, fmt.Errorf("%s also claims its %s, which cannot be checked: %w", other.Manager, claim.Describe(other), lack)
			}
		}
		switch breaks := !p.kinds.Holds(other, t.After) && (!t.After.Exists() || p.kinds.Holds(other, before)); {
		case !breaks:
		case other.Manager != c.Manager:
			return true, fmt.Errorf("%s also claims its %s", other.Manager, claim.Describe(other))
		case claim.IsPart(c) && claim.IsWhole(other):
			other.Digest, _ = t.After.Content.Digest()
		case claim.IsWhole(other) || claim.IsPart(c) && claim.IsPart(other):
			if c.Origin.Created {
				p.handOver(t.Node, cmp.Or(c.Origin.Parents, t.Path))
			}
			return true, nil
		default:
			continue // the manager's own line or mode goes with the file
		}
		remaining = append(remaining, other)
	}
	t.claims = remaining
	return false, nil
}
