package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/history"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

func (p *planner) mendingStep(t *target, c state.Claim) *step {
	s := &step{index: len(p.Outcomes), target: t, claim: c, unrecorded: true, perm: 0o666, Want: &spec.Want{Type: claim.TypeOf(c), Create: true}}
	if s.Type == fsys.Dir {
		s.perm = 0o777
	}
	s.claim.Sensitive = false // which the target has noted, and which needs no warning here
	if c.Absent {
		s.state, s.Force = kind.Absent, claim.IsWhole(c)
	}
	return s
}

func (p *planner) mendClaim(t *target, c state.Claim, past Past) (err error) {
	if c.Via != "" {
		if node, err := p.Disk.Follow(c.Via); err != nil || claim.Follows(c) && node != t.Node {
			return cmp.Or(err, fmt.Errorf("%s no longer leads here", c.Via))
		}
	}
	if !t.After.Exists() && !c.Absent {
		if err := p.bringBack(t, c, past); err != nil {
			return err
		}
	}
	s := p.mendingStep(t, c)
	switch {
	case p.kinds.Holds(c, t.After):
		if c.Absent {
			return nil
		}
	case c.Absent && t.After.Type == fsys.Dir:
		if children, _ := t.Children(); len(children) > 0 {
			err = errors.New("it is a directory that is not empty, and may hold someone's work")
		}
	case claim.IsPart(c):
		s.Editor, err = p.recallEditor(t, c, past)
		p.draft(t).Wrote = func(string) bool { return true } // overwriting a hand edit is the point
	case !c.Absent && s.Type != fsys.Dir && s.Type != fsys.Missing:
		s.content = past.Text(c.Digest)
		if s.content == nil {
			err = errNoText
		}
	}
	if err != nil {
		return err
	}
	return p.run(s)
}

// bringBack makes a deleted path, and the directories above it, stand again as they
// last did, since claims may speak of only some of their lines and attributes.
func (p *planner) bringBack(t *target, c state.Claim, past Past) error {
	if !t.Parent.After.Exists() {
		if err := p.bringBack(p.target(t.Parent), state.Claim{Kind: string(fsys.Dir)}, past); err != nil {
			return err
		}
	}
	var last history.Side
	if sides := past.Sides[t.Path]; sides != nil {
		last = sides[0]
	}
	s := p.mendingStep(t, state.Claim{})
	s.Type = cmp.Or(claim.TypeOf(c), last.Type)
	if claim.IsWhole(c) {
		last.Digest = c.Digest
	}
	s.claim.Kind, s.perm = string(s.Type), 0o777
	if s.Type != fsys.Dir {
		s.content, s.perm = past.Text(last.Digest), 0o666
		if s.content == nil {
			return errNoText
		}
	}
	if last.Type == s.Type {
		setAttrs(&s.claim, last.Attrs)
	}
	return p.run(s)
}

func setAttrs(c *state.Claim, attrs fsys.Attrs) {
	for _, attr := range claim.Attrs {
		*attr.In(c) = attr.Format(attrs)
	}
}

// recallEditor finds the text of a part in the newest version of the file that has it.
func (p *planner) recallEditor(t *target, c state.Claim, past Past) (part.Editor, error) {
	if c.Absent {
		return p.kinds.Recall(c, p.draft(t))
	}
	sums := []string{t.recorded.SHA256}
	for _, side := range past.Sides[t.Path] {
		sums = append(sums, side.Digest)
	}
	for _, sum := range slices.Compact(sums) {
		if text := past.Text(sum); text != nil && p.kinds.Holds(c, view.Snapshot{Type: fsys.File, Content: text}) {
			return p.kinds.Recall(c, text.File())
		}
	}
	// The file itself has it if only a copy, or a later value, is in the way.
	editor, err := p.kinds.Recall(c, p.draft(t))
	if editor == nil && err == nil {
		err = errNoText
	}
	return editor, err
}

// mendFromAbove mends what a claim on a directory has found inside: a path that
// a tree should not have, or attributes that differ from a recursion's.
func (p *planner) mendFromAbove(t *target, f drift.Entry) error {
	for dir := t.Parent; dir != nil; dir = dir.Parent {
		claims := claim.On(p.State, dir.Path)
		at := slices.IndexFunc(claims, func(c state.Claim) bool { return claim.MentionOf(c) == mentionIn(f) })
		if at < 0 {
			continue
		}
		root := p.mendingStep(t, claims[at])
		if claim.IsTree(root.claim) {
			return p.run(p.removal(root, t.Node))
		}
		inner, err := p.attributes.Inherit(claim.LessNearer(p.State, root.claim, dir, t.Node), dir.Path, t.After)
		if err != nil {
			return err
		}
		return p.run(p.mendingStep(t, inner))
	}
	return errors.New("no claim says how it should be")
}
