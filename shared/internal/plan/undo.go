package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/diff"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/history"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// Undo plans to take back a run, with an outcome for each path that it changed.
// A path that cannot be taken back stays as it is, and its outcome says why.
func Undo(ctx context.Context, host Host, run history.Run, past Past) (*Plan, error) {
	p := newPlanner(ctx, host, nil, 0)
	changes := map[string][]history.Change{}
	for _, record := range slices.Backward(run) {
		for _, c := range record.Changes {
			changes[string(c.Path)] = append(changes[string(c.Path)], c)
		}
	}
	// What the run made goes children first, and the rest comes back parents first.
	paths := slices.Sorted(maps.Keys(changes))
	wasMade := func(path string) bool { return changes[path][len(changes[path])-1].Before.Type == fsys.Missing }
	for _, path := range slices.Backward(paths) {
		if wasMade(path) {
			p.undoPath(path, changes[path], past)
		}
	}
	for _, path := range slices.DeleteFunc(paths, wasMade) {
		p.undoPath(path, changes[path], past)
	}
	if fault := p.stopped(); fault != nil {
		return nil, fault.Err
	}
	p.collect()
	return &p.Plan, nil
}

// undoPath takes back a path's changes, which come newest first.
func (p *planner) undoPath(path string, changes []history.Change, past Past) {
	outcome, undo := Outcome{RealPath: path}, p.checkpoint()
	t, err := p.undoChanges(path, changes, past)
	switch {
	case err != nil:
		undo()
		outcome.Failure = err
	case t.Changed():
		t.touchedBy(len(p.Outcomes))
		outcome.Kind, outcome.Changed, outcome.Detail = string(cmp.Or(t.After.Type, t.Before.Type)), true, diff.Summary(t.Before, t.After)
	default:
		return
	}
	p.Outcomes = append(p.Outcomes, outcome)
}

func (p *planner) undoChanges(path string, changes []history.Change, past Past) (*target, error) {
	node, err := p.Disk.At(path)
	switch {
	case err != nil:
		return nil, err
	case node.Path != path:
		return nil, fmt.Errorf("the path now leads to %s", node.Path)
	case p.Own(path):
		return nil, errors.New("it is one of ensure's own files")
	}
	t := p.target(node)
	entry, isExact := state.Entry{Path: path}, true
	if t.recorded != nil {
		entry = *t.recorded
	}
	for _, c := range changes {
		undone := t.After
		merged, err := p.undoContent(t, c, past)
		if err == nil {
			err = p.undoAttrs(t, c)
		}
		if err != nil {
			return nil, err
		}
		isExact = isExact && !merged
		p.undoClaims(t, c, undone)
		if entry.SHA256 == c.After.SHA256 {
			entry.SHA256 = c.Before.SHA256
		}
	}
	// Only a claim that the run did not make can be in the way.
	recorded, later := claimSet(t.recordedClaims()), claimSet(laterClaims(past.Sides[path], changes[0]))
	for _, c := range t.claims {
		if recorded(c) && later(c) && p.holdsAll(c, t.Before) && !p.holdsAll(c, t.After) {
			return nil, fmt.Errorf("that would break %s's later claim on the %s", c.Manager, claim.Describe(c))
		}
	}
	predatesValidate := !slices.ContainsFunc(t.claims, claim.IsValidated)
	if err := t.needValidator(past, isExact && (predatesValidate || t.wasValidated(past))); err != nil {
		return nil, err
	}
	if t.recorded != nil && t.Rewritten() && t.After.Type == fsys.File && t.Before.Type == fsys.File && t.Before.Content.KnownDigest() == t.recorded.SHA256 && !isExact {
		entry.SHA256 = t.After.Content.KnownDigest()
	}
	p.Entries[path] = nil
	if len(t.claims) > 0 {
		entry.Type, entry.Claims = string(cmp.Or(t.After.Type, fsys.File)), inRecordedOrder(t.claims)
		p.Entries[path] = &entry
	}
	return t, nil
}

// laterClaims returns those that writes after the undone one made. One that was
// there before may break again, as when a repair is undone.
func laterClaims(sides []history.Side, undone history.Change) (claims []state.Claim) {
	for _, side := range sides {
		if side.Serial > undone.After.Serial {
			claims = append(claims, side.Claims...)
		}
	}
	return claims
}

// claimSet returns a test for being equal to one of the claims.
func claimSet(claims []state.Claim) func(state.Claim) bool {
	index := claim.Index[state.Claim]{}
	for _, c := range claims {
		index.Add(c, c)
	}
	return func(c state.Claim) bool {
		return slices.ContainsFunc(index.Find(c), func(other state.Claim) bool { return history.Equal(other, c) })
	}
}

var errChangedSince = errors.New("it has been changed since, in a way that cannot be kept")

// undoContent reports whether it had to merge later edits.
func (p *planner) undoContent(t *target, c history.Change, past Past) (merged bool, err error) {
	now := t.After
	sum := ""
	if now.Content != nil && c.Rewritten {
		sum, err = now.Content.Digest()
		if err != nil {
			return false, err
		}
	}
	switch {
	case !c.Rewritten || now.Type == c.Before.Type && sum == c.Before.Digest:
		return false, nil
	case now.Type == c.After.Type && sum == c.After.Digest:
		return false, p.putBack(t, c.Before, past)
	case now.Type != fsys.File || c.After.Type != fsys.File || c.Before.Type != fsys.File && c.Before.Type != fsys.Missing:
		return false, errChangedSince
	}
	before, after := view.InMemory(nil), past.Text(c.After.Digest)
	if c.Before.Type == fsys.File {
		before = past.Text(c.Before.Digest)
	}
	if before == nil || after == nil {
		return false, errNoText
	}
	content, err := now.Content.Bytes()
	if err != nil {
		return false, err
	}
	result, ok := diff.Revert(before.String(), after.String(), string(content))
	if !ok {
		return false, errChangedSince
	}
	return true, t.SetContent(view.InMemory([]byte(result)))
}

// putBack makes the path what a side says. A directory that has gained other
// files stays.
func (p *planner) putBack(t *target, side history.Side, past Past) error {
	if t.After.Type == fsys.Dir {
		switch children, err := t.Children(); {
		case err != nil || p.Needed(t.Path):
			return err
		case len(children) > 0:
			p.warn("%s is left as it is: it still holds %s", t.Path, children[0].Path)
			return nil
		}
	}
	if side.Type == fsys.Missing {
		t.After = view.Snapshot{}
		return nil
	}
	content := past.Text(side.Digest)
	isSwap := side.Type != t.After.Type && t.Before.Exists() && (side.Type == fsys.Dir) != (t.Before.Type == fsys.Dir)
	switch {
	case side.Type == fsys.Other:
		return fmt.Errorf("it was %s, which cannot be made again", side.Type.Noun())
	case side.Type != fsys.Dir && content == nil:
		return errNoText
	case isSwap:
		return fmt.Errorf("it was %s, which cannot take the place of %s in one run", side.Type.Noun(), t.Before.Type.Noun())
	case side.Type != t.After.Type && t.Parent.After.Type != fsys.Dir:
		return fmt.Errorf("%s is gone", t.Parent.Path)
	case side.Type != t.After.Type:
		t.renew(side.Type, 0o700)
		t.After.Attrs, t.Asked = side.Attrs, side.Attrs
	}
	if content == nil {
		return nil
	}
	return t.SetContent(content)
}

func (p *planner) undoAttrs(t *target, c history.Change) error {
	if c.Before.Type != c.After.Type || t.After.Type != c.Before.Type {
		return nil
	}
	for _, attr := range claim.Attrs {
		before, after, now := *attr.Of(&c.Before.Attrs), *attr.Of(&c.After.Attrs), attr.Of(&t.After.Attrs)
		switch {
		case before == after || *now == before:
		case *now != after:
			return fmt.Errorf("its %s has been changed since", attr)
		default:
			*now, *attr.Of(&t.Asked) = before, before
		}
	}
	// The file has been in other hands, so it gets no right to run as its owner.
	if t.After.Type == fsys.File && c.Before.Attrs.UID != c.After.Attrs.UID && t.After.Mode&0o6000 != 0 {
		p.Warnings = append(p.Warnings, t.Path+" does not get its setuid or setgid bit back, since another user has owned it meanwhile")
		t.After.Mode &^= 0o6000
	}
	return nil
}
