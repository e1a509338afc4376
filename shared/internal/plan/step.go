package plan

import (
	"fmt"
	"unicode/utf8"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/kinds"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A step is what one resource wants of one path. A tree has many.
type step struct {
	index  int
	target *target
	// state is the spec's, or Forgotten or Absent for what a tree lets go of.
	state    string
	takeover bool
	// Want is the resource's, and is shared by the steps of a tree.
	*spec.Want
	claim state.Claim
	// unrecorded is set for a step that leaves no claim.
	unrecorded bool
	// content is that of a whole file or link, and perm is for a new path.
	content *view.Content
	perm    int

	// The rest is filled in when the step runs. An edit of a part does not show
	// in the content of after.
	before, after view.Snapshot
	edit          part.Edit
	madeParents   string
	released      bool
}

func (s *step) wanted() bool { return s.state == "" || s.state == kind.Present }

func (s *step) removesPath() bool { return s.state == kind.Absent && s.Editor == nil }

// setsAll reports whether the step says what all of its path holds.
func (s *step) setsAll() bool { return s.wanted() && s.content != nil && !s.CreateOnly }

func (s *step) rewrote() bool {
	return s.edit.Changed || s.before.Type != s.after.Type || s.before.Content != s.after.Content
}

// add plans one resource on top of the earlier ones.
func (p *planner) add(index int, r *Resource) error {
	first, err := p.newStep(index, r)
	if err != nil {
		return err
	}
	steps := []*step{first}
	if first.Tree != nil && first.wanted() {
		steps, err = p.treeSteps(first, r)
		if err != nil {
			return err
		}
	}
	if err := p.endDropped(steps); err != nil {
		return err
	}
	for _, s := range steps {
		if err := p.run(s); err != nil {
			return err
		}
	}
	p.Outcomes[index].first, p.Outcomes[index].resource = first, r
	if first.Tree != nil {
		return p.finishTree(steps)
	}
	return nil
}

// Locate returns the node that a spec is about. A removal never follows a
// symlink in the last place.
func Locate(disk *view.View, s kind.Spec, path string) (*view.Node, error) {
	if _, isCustom := s.(*kind.Custom); isCustom {
		return disk.Follow(path)
	}
	k := kinds.Find(s.Kind())
	if k.Owns == spec.APart {
		return disk.Follow(path)
	}
	want, err := k.Want(s)
	switch {
	case err != nil:
		return nil, err
	case want.NoFollow || s.Base().State == kind.Absent && k.Owns != spec.Attributes:
		return disk.At(path)
	}
	return disk.Follow(path)
}

func (p *planner) newStep(index int, r *Resource) (*step, error) {
	base := r.Spec.Base()
	node, err := Locate(p.Disk, r.Spec, r.Path)
	if err != nil {
		return nil, err
	}
	want, err := p.kinds.Want(r.Spec, !base.Wanted())
	if err != nil {
		return nil, err
	}
	s := &step{index: index, target: p.target(node), state: base.State, takeover: base.Takeover, Want: &want, perm: 0o666}
	if want.Editor != nil {
		s.claim = want.Editor.Claim(p.draft(s.target))
	}
	c := &s.claim
	c.Manager, c.Kind, c.Sensitive = r.Manager, r.Spec.Kind(), want.Sensitive
	if node.Path != r.Path {
		c.Via = r.Path
	}
	if want.Type == fsys.Dir {
		s.perm = 0o777
	}
	if want.Tree != nil {
		claim.SetOption(c, claim.Type, state.TypeDir)
	}
	if !s.wanted() {
		if claim.IsAttributes(*c) { // there is nothing to remove
			s.state = kind.Forgotten
		}
		c.Absent = s.state == kind.Absent
		s.unrecorded = !c.Absent || p.instance != nil || !utf8.ValidString(node.Path+c.Via)
		return s, nil
	}

	c.Mode, c.Owner, c.Group = string(want.Mode), want.Owner, want.Group
	for name, isOn := range map[string]bool{claim.NoFollow: want.NoFollow && want.Type != fsys.Link, claim.CreateOnly: want.CreateOnly, claim.Recurse: want.Recurse} {
		if isOn {
			claim.SetOption(c, name, "true")
		}
	}
	return s, p.takeContent(s, r)
}

// takeContent finds the bytes of a whole file or link.
func (p *planner) takeContent(s *step, r *Resource) (err error) {
	switch {
	case r.SourceErr != nil:
		return r.SourceErr
	case s.Content != nil:
		s.content = view.InMemory(s.Content())
		s.claim.Digest, err = s.content.Digest()
	case s.Source == "" || s.Tree != nil:
	case len(r.Source) == 0 || r.Source[0].Type != state.TypeFile:
		return fmt.Errorf("the source %s is not a file; tree mirrors a directory", s.Source)
	default:
		p.copyFrom(s, r, r.Source[0])
	}
	return err
}

// admit refuses a path that cannot be managed at all.
func (p *planner) admit(s *step) error {
	switch path := s.target.Path; {
	case s.state == kind.Forgotten:
		return nil
	case p.Own(path):
		return fmt.Errorf("%s is one of ensure's own files", path)
	case s.removesPath() && p.Needed(path):
		return fmt.Errorf("%s holds the state file, and is left as it is", path)
	case s.wanted() && !s.unrecorded && !utf8.ValidString(path+s.claim.Via):
		return fmt.Errorf("the path %q is not UTF-8, so the state file could not record it", path)
	}
	return nil
}
