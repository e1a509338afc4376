package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/history"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A Past is what the history knows.
type Past struct {
	// Sides says how writes have left each path, newest first.
	Sides map[string][]history.Side
	// Text returns the text that has a digest, or nil.
	Text func(digest string) *view.Content
	// Validate is the command for the files that were written under one.
	Validate string
}

var errNoText = errors.New("its text was not kept")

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
	for _, f := range findings {
		reasons = append(reasons, f.Reason)
	}
	outcome := Outcome{Kind: findings[0].Kind, RealPath: findings[0].Path, Detail: strings.Join(slices.Compact(reasons), "; ")}
	undo := p.checkpoint()
	if err := p.mend(findings, past); err != nil {
		undo()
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
	var mended []state.Claim
	for _, f := range findings {
		if f.Status == drift.Unchecked {
			return errors.New("it could not be checked")
		}
		if !slices.ContainsFunc(claims, gave(f)) {
			if err := p.mendFromAbove(t, f); err != nil {
				return err
			}
		}
	}
	for _, c := range claims {
		if claim.IsInherited(c) || !slices.ContainsFunc(findings, func(f drift.Entry) bool { return gave(f)(c) }) {
			continue
		}
		if err := p.mendClaim(t, c, past); err != nil {
			return err
		}
		mended = append(mended, c)
	}
	if err := t.closeDraft(); err != nil {
		return err
	}
	for _, c := range claims {
		isMended := slices.ContainsFunc(mended, func(m state.Claim) bool { return m.Manager == c.Manager && claim.SameSubject(m, c) })
		if (isMended || p.holdsAll(c, t.Before)) && !p.holdsAll(c, t.After) {
			return fmt.Errorf("%s's claim on the %s would not hold afterwards", c.Manager, claim.Describe(c))
		}
	}
	return t.needValidator(past, p.isAsWritten(t, past))
}

func gave(f drift.Entry) func(state.Claim) bool {
	return func(c state.Claim) bool { return claim.Gave(c, f.Manager, f.Kind, f.Key) }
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

// isAsWritten reports whether a file ends with the very bytes that it was last given.
func (p *planner) isAsWritten(t *target, past Past) bool {
	sides := past.Sides[t.Path]
	isWholeClaim := func(c state.Claim) bool { return claim.IsWhole(c) && c.Digest == t.After.Content.KnownDigest() }
	return slices.ContainsFunc(t.claims, isWholeClaim) || sides != nil && sides[0].Digest == t.After.Content.KnownDigest()
}

// needValidator keeps a file that was written under validate from getting bytes
// that no validator has seen. A stored command is never run.
func (t *target) needValidator(past Past, isKnownGood bool) error {
	switch {
	case !t.Rewritten() || t.After.Type != fsys.File || !slices.ContainsFunc(t.recordedClaims(), claim.IsValidated):
	case past.Validate != "":
		t.writeWith(kind.Write{Validate: past.Validate})
	case !isKnownGood:
		return option.Advice("it was written under validate, and no validator has seen it as it would now become; {set validate} to check it")
	}
	return nil
}

func (t *target) recordedClaims() []state.Claim {
	if t.recorded == nil {
		return nil
	}
	return t.recorded.Claims
}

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
		at := slices.IndexFunc(claims, gave(f))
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
