package plan

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// run applies a step to the view. A step that fails leaves its path as it was.
func (p *planner) run(s *step) error {
	t := s.target
	if err := cmp.Or(p.ctx.Err(), p.admit(s)); err != nil {
		return err
	}
	if s.content != nil || s.removesPath() {
		if err := t.closeDraft(); err != nil {
			return err
		}
	}
	t.Sensitive = t.Sensitive || s.claim.Sensitive
	s.before = t.After
	if err := p.change(s); err != nil {
		t.After = s.before
		return err
	}
	s.after, t.steps = t.After, append(t.steps, s)
	if s.after != s.before || s.edit.Changed {
		t.touchedBy(s.index)
	}
	t.writeWith(s.Write)
	t.Extension = cmp.Or(t.Extension, filepath.Ext(s.claim.Via))
	if s.claim.Sensitive && s.wanted() && s.rewrote() && s.claim.Mode == "" && t.After.Type == fsys.File && t.After.IsPublic() {
		p.warn("%s is sensitive, but %w", t.Path, option.Advice("anyone may read it; set {mode}"))
	}
	if s.edit.Warning != nil {
		p.warn("%s: %w", t.Path, s.edit.Warning)
	}
	if s.state == kind.Absent && (s.Type == fsys.Dir || s.before.Type == fsys.Dir) {
		return p.releaseBelow(s)
	}
	return nil
}

func (p *planner) change(s *step) (err error) {
	t := s.target
	switch {
	case s.wanted():
		return p.put(s)
	case s.state == kind.Forgotten || !t.After.Exists():
		return nil
	case s.Force && s.Type != fsys.Link:
		return p.remove(s)
	}
	if err := checkType(s); err != nil {
		return err
	}
	if s.Editor == nil {
		return p.remove(s)
	}
	s.edit, err = s.applyEdit(p.draft(t))
	return err
}

// put leaves a part's edit to the last, since that cannot be taken back.
func (p *planner) put(s *step) (err error) {
	t := s.target
	switch found := t.After.Type; {
	case s.Force && found != s.Type && (found == fsys.File || found == fsys.Link):
		t.renew(s.Type, s.perm)
	case found != fsys.Missing:
		err = checkType(s)
	case s.Create:
		s.madeParents, err = p.create(s.index, t, claim.TypeOf(s.claim), s.perm)
	case s.Editor != nil:
		err = fmt.Errorf("%w, %w", fs.ErrNotExist, option.Advice("and is not created under {create=false} or {backrefs}"))
	default:
		err = fmt.Errorf("%w, and %s never creates one", fs.ErrNotExist, s.claim.Kind)
	}
	if err == nil && s.content != nil && (!s.CreateOnly || t.After.Content == nil) {
		err = t.SetContent(s.content)
	}
	for _, attr := range claim.Attrs {
		if wanted := *attr.In(&s.claim); wanted != "" && err == nil {
			t.After.Attrs, err = p.attributes.Set(attr, wanted, t.After)
			*attr.Of(&t.Asked) = *attr.Of(&t.After.Attrs)
		}
	}
	if err == nil && s.Editor != nil {
		s.edit, err = s.applyEdit(p.draft(t))
	}
	return err
}

func checkType(s *step) error {
	found, wanted := s.target.After.Type, claim.TypeOf(s.claim)
	switch {
	case found == wanted || wanted == fsys.Missing && found != fsys.Other:
		return nil
	case wanted == fsys.Missing:
		return fmt.Errorf("%s is %s, which is never opened", s.target.Path, found.Noun())
	}
	err := fmt.Errorf("%s is %s, not %s, and is left as it is", s.target.Path, found.Noun(), wanted.Noun())
	switch {
	case s.Tree != nil || s.Editor != nil:
	case s.state == kind.Absent:
		err = fmt.Errorf("%w; to remove a path of any type, use the kind file with force", err)
	case found == fsys.File && wanted == fsys.Link:
		err = fmt.Errorf("%w; %w", err, option.Advice("{set force} to replace it"))
	}
	return err
}

// create makes a missing path and its parents exist. It returns the topmost new parent.
func (p *planner) create(index int, t *target, what fsys.Type, perm int) (madeParents string, err error) {
	if t.Before.Exists() && t.Before.Type != what || slices.ContainsFunc(t.steps, (*step).removesPath) {
		return "", fmt.Errorf("%s is removed and then needed again in one run", t.Path)
	}
	switch parent := t.Parent; parent.After.Type {
	case fsys.Dir:
	case fsys.Missing:
		madeParents, err = p.create(index, p.target(parent), fsys.Dir, 0o777)
		madeParents = cmp.Or(madeParents, parent.Path)
	default:
		err = fmt.Errorf("%s is %s, not a directory, and is left as it is", parent.Path, parent.After.Type.Noun())
	}
	if err != nil {
		return "", err
	}
	t.touchedBy(index)
	t.renew(what, perm)
	if t.Before.Exists() { // a revert has just removed it
		t.After.Attrs = t.Before.Attrs
	}
	return madeParents, nil
}

// renew makes the path a new and empty one, with the attributes that the kernel
// is expected to give it.
func (t *target) renew(what fsys.Type, perm int) {
	const setgid = 0o2000
	t.Perm, t.draft = perm, nil
	if t.Sensitive && what == fsys.File {
		t.Perm &= 0o700
	}
	t.After = view.Snapshot{Type: what, Attrs: fsys.Attrs{Mode: t.Perm &^ fsys.Umask, UID: os.Geteuid(), GID: os.Getegid()}}
	if parent := t.Parent.After; parent.Mode&setgid != 0 {
		t.After.GID = parent.GID
		if what == fsys.Dir {
			t.After.Mode |= setgid
		}
	}
}

// remove gives everything in a directory a step of its own, so that each
// path's claims are reviewed.
func (p *planner) remove(s *step) error {
	t := s.target
	if fsys.IsMount(t.Path) {
		return fmt.Errorf("%s is a mount point, which is never crossed or removed", t.Path)
	}
	if t.After.Type == fsys.Dir {
		children, err := t.Children()
		if err != nil {
			return err
		}
		if len(children) > 0 && !s.Recursive {
			return fmt.Errorf("%s is not empty (it holds %s); %w", t.Path, filepath.Base(children[0].Path), option.Advice("{set recursive} to remove all of it"))
		}
		for _, child := range children {
			if err := p.run(p.removal(s, child)); err != nil {
				return err
			}
		}
	}
	t.After = view.Snapshot{}
	return nil
}

// removal returns the step by which s removes another path, of whatever type.
func (p *planner) removal(s *step, node *view.Node) *step {
	return &step{
		index: s.index, target: p.target(node), state: kind.Absent, takeover: s.takeover, unrecorded: true,
		Want:  &spec.Want{Force: true, Recursive: true},
		claim: state.Claim{Manager: s.claim.Manager, Kind: s.claim.Kind, Sensitive: s.claim.Sensitive, Absent: true},
	}
}

// releaseBelow lets go of claims under a removed directory whose paths were gone already.
func (p *planner) releaseBelow(s *step) error {
	for entry := range p.State.Under(s.target.Path) {
		node, err := p.Disk.At(entry.Path)
		if err != nil {
			return err
		}
		if t := p.target(node); !node.After.Exists() && len(t.steps) == 0 {
			t.steps = append(t.steps, p.removal(s, node))
		}
	}
	return nil
}
