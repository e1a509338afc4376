package plan

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// run applies a step to the view. A step that fails leaves its path as it was.
func (p *planner) run(s *step) error {
	t := s.target
	if err := p.admit(s); err != nil {
		return err
	}
	t.Sensitive = t.Sensitive || s.write.Sensitive
	s.before = t.After
	var err error
	switch {
	case s.state == kind.Forgotten:
	case s.wanted():
		err = p.put(s)
	case t.After.Exists():
		if err = checkType(s); err == nil && s.editor != nil {
			s.edit, err = editPart(s, t.Node)
		} else if err == nil {
			err = p.remove(s)
		}
	}
	if err != nil {
		t.After = s.before
		return err
	}
	s.after, t.steps = t.After, append(t.steps, s)
	if s.after != s.before {
		t.touchedBy(s.index)
	}
	t.writeWith(s.write)
	if s.write.Sensitive && s.wanted() && s.rewrote() && s.claim.Mode == "" && t.After.Type == fsys.File && t.After.Mode&0o004 != 0 {
		p.warn("%s is sensitive, but %v", t.Path, option.Advice("anyone may read it; set {mode}"))
	}
	if s.edit.Warning != "" {
		p.warn("%s: %s", t.Path, s.edit.Warning)
	}
	if s.state == kind.Absent && claim.TypeOf(s.claim) == fsys.Dir {
		return p.releaseBelow(s)
	}
	return nil
}

func (t *target) writeWith(w kind.Write) {
	t.Backup, t.InPlace, t.Sensitive = t.Backup || w.Backup, t.InPlace || w.InPlace, t.Sensitive || w.Sensitive
	if w.Validate != "" && !slices.Contains(t.Validate, w.Validate) {
		t.Validate = append(t.Validate, w.Validate)
	}
}

func (t *target) touchedBy(index int) {
	if t.firstWriter < 0 {
		t.firstWriter = index
	}
}

func (p *planner) put(s *step) (err error) {
	t := s.target
	switch {
	case t.After.Exists():
		err = checkType(s)
	case s.creates:
		s.madeParents, err = p.create(s.index, t, claim.TypeOf(s.claim), s.perm)
	case s.editor != nil:
		err = fmt.Errorf("%w, %w", fs.ErrNotExist, option.Advice("and is not created under {create=false} or {backrefs}"))
	default:
		err = fmt.Errorf("%w, and mode never creates one", fs.ErrNotExist)
	}
	switch {
	case err != nil:
	case s.editor != nil:
		s.edit, err = editPart(s, t.Node)
	case s.content != nil:
		err = t.SetContent(s.content)
	}
	for _, attr := range claim.Attrs {
		if wanted := *attr.In(&s.claim); wanted != "" && err == nil {
			t.After.Attrs, err = p.Judge.Set(attr, wanted, t.After)
			*attr.Of(&t.Asked) = *attr.Of(&t.After.Attrs)
		}
	}
	return err
}

func checkType(s *step) error {
	switch found, wanted := s.target.After.Type, claim.TypeOf(s.claim); {
	case found == wanted || wanted == fsys.Missing && found != fsys.Other:
		return nil
	case wanted == fsys.Missing:
		return fmt.Errorf("%s is %s, which is never opened", s.target.Path, found.Noun())
	default:
		return fmt.Errorf("%s is %s, not %s, and is left as it is", s.target.Path, found.Noun(), wanted.Noun())
	}
}

// editPart runs a step's editor on what the node will hold.
func editPart(s *step, node *view.Node) (part.Edit, error) {
	content, err := node.After.Content.Bytes()
	if err != nil {
		return part.Edit{}, err
	}
	edit, err := s.editPart(content)
	if err == nil && (node.After.Content == nil || !bytes.Equal(edit.Content, content)) {
		err = node.SetContent(view.InMemory(edit.Content))
	}
	edit.Content = nil
	return edit, err
}

func (s *step) editPart(content []byte) (part.Edit, error) {
	if s.wanted() {
		return s.editor.Put(content)
	}
	return s.editor.Remove(content)
}

// create makes a missing path and its parents exist, with the attributes that
// the kernel is expected to give them. It returns the topmost new parent.
func (p *planner) create(index int, t *target, what fsys.Type, perm int) (madeParents string, err error) {
	if t.Before.Exists() && t.Before.Type != what || slices.ContainsFunc(t.steps, (*step).removesPath) {
		return "", fmt.Errorf("%s is removed and then needed again in one run", t.Path)
	}
	switch parent := t.Parent; parent.After.Type {
	case fsys.Dir:
	case fsys.Missing:
		if madeParents, err = p.create(index, p.target(parent), fsys.Dir, 0o777); madeParents == "" {
			madeParents = parent.Path
		}
	default:
		err = fmt.Errorf("%s is %s, not a directory, and is left as it is", parent.Path, parent.After.Type.Noun())
	}
	if err != nil {
		return "", err
	}
	t.touchedBy(index)
	if t.After = (view.Snapshot{Type: what, Attrs: t.Before.Attrs}); t.Before.Exists() {
		return madeParents, nil
	}
	if t.Perm = perm; t.Sensitive && what == fsys.File {
		t.Perm &= 0o700
	}
	t.After.Attrs = fsys.Attrs{Mode: t.Perm &^ fsys.Umask, UID: os.Geteuid(), GID: os.Getegid()}
	if parent := t.Parent.After; parent.Mode&setgid != 0 {
		if t.After.GID = parent.GID; what == fsys.Dir {
			t.After.Mode |= setgid
		}
	}
	return madeParents, nil
}

const setgid = 0o2000

func (s *step) removesPath() bool { return s.state == kind.Absent && s.editor == nil }

// remove gives everything in a directory a step of its own, so that each
// path's claims are weighed.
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
		if len(children) > 0 && !s.recursive {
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
		index: s.index, target: p.target(node), state: kind.Absent, takeover: s.takeover, recursive: true,
		write: kind.Write{Sensitive: s.write.Sensitive},
		claim: state.Claim{Manager: s.claim.Manager, Kind: "tree", Options: map[string]string{"type": string(node.After.Type)}},
	}
}

// releaseBelow lets go of claims under a removed directory whose paths were gone already.
func (p *planner) releaseBelow(s *step) error {
	for entry := range p.State.Under(s.target.Path) {
		node, err := p.disk.At(entry.Path)
		if err != nil {
			return err
		}
		if t := p.target(node); !node.After.Exists() && len(t.steps) == 0 {
			t.steps = append(t.steps, p.removal(s, node))
		}
	}
	return nil
}
