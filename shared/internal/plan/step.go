package plan

import (
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A step is what one resource wants of one path. A tree has many.
type step struct {
	index  int
	target *target
	// state is the spec's, or Forgotten or Absent for what a tree lets go of.
	state    string
	takeover bool
	claim    state.Claim
	write    kind.Write

	// content is that of a whole file or link, and perm is for a new path.
	content *view.Content
	perm    int
	// editor is set for a part of a file.
	editor  part.Editor
	creates bool
	// recursive lets a removal take a directory's contents.
	recursive bool

	// The rest is filled in when the step runs.
	before, after view.Snapshot
	edit          part.Edit
	madeParents   string
	released      bool
}

func (s *step) wanted() bool { return s.state == "" || s.state == kind.Present }

func (s *step) rewrote() bool {
	return s.before.Type != s.after.Type || s.before.Content != s.after.Content
}

// culprit returns the last step that rewrote the path, else the last of all.
func (t *target) culprit() *step {
	for _, s := range slices.Backward(t.steps) {
		if s.rewrote() {
			return s
		}
	}
	if len(t.steps) == 0 {
		return &step{}
	}
	return t.steps[len(t.steps)-1]
}

// add plans one resource on top of the earlier ones.
func (p *planner) add(index int, r *Resource) error {
	first, err := p.newStep(index, r)
	if err != nil {
		return err
	}
	steps := []*step{first}
	tree, isTree := r.Spec.(*kind.Tree)
	if isTree && first.wanted() {
		if steps, err = p.treeSteps(first, tree, r); err != nil {
			return err
		}
	}
	if err := p.undoDropped(steps); err != nil {
		return err
	}
	for _, s := range steps {
		if err := p.run(s); err != nil {
			return err
		}
	}
	p.Outcomes[index].first = first
	if isTree {
		return p.finishTree(steps)
	}
	return nil
}

// Locate returns the node that a spec is about. A removal never follows a
// symlink in the last place.
func Locate(disk *view.View, spec kind.Spec, path string) (*view.Node, error) {
	if spec.Kind() == "link" || spec.Base().State == kind.Absent && claim.IsWhole(state.Claim{Kind: spec.Kind()}) {
		return disk.At(path)
	}
	return disk.Follow(path)
}

func (p *planner) newStep(index int, r *Resource) (*step, error) {
	node, err := Locate(p.disk, r.Spec, r.Path)
	if err != nil {
		return nil, err
	}
	base := r.Spec.Base()
	s := &step{index: index, target: p.target(node), state: base.State, takeover: base.Takeover, perm: 0o666, creates: true}
	var attrs kind.Attrs
	switch spec := r.Spec.(type) {
	case *kind.Dir:
		attrs, s.perm, s.recursive = spec.Attrs, 0o777, spec.Recursive
	case *kind.Tree:
		attrs, s.write, s.recursive = spec.Attrs, spec.Write, spec.Recursive
		s.claim.Options = map[string]string{"type": state.TypeDir}
	case *kind.Mode:
		if attrs, s.creates = spec.Attrs, false; !s.wanted() {
			s.state = kind.Forgotten
		}
	case *kind.Link:
		attrs, s.content = kind.Attrs{Owner: spec.Owner, Group: spec.Group}, view.InMemory([]byte(spec.Target))
		s.claim.Digest = digest.Of(spec.Target)
	case *kind.File:
		if attrs, s.write = spec.Attrs, spec.Write; s.wanted() {
			err = s.takeContent(spec, r)
		}
	default:
		var options *kind.Part
		if s.editor, options, err = p.Judge.Editor(spec, s.target.Sensitive, s.wanted()); err != nil {
			return nil, err
		}
		attrs, s.write, s.claim = options.Attrs, options.Write, s.editor.Claim()
		s.creates = (options.Create == nil || *options.Create) && s.claim.Options["backrefs"] == ""
	}
	s.claim.Manager, s.claim.Kind, s.claim.Sensitive = r.Manager, r.Spec.Kind(), s.write.Sensitive
	s.claim.Mode, s.claim.Owner, s.claim.Group = string(attrs.Mode), attrs.Owner, attrs.Group
	if node.Path != r.Path {
		s.claim.Via = r.Path
	}
	return s, err
}

func (s *step) takeContent(spec *kind.File, r *Resource) (err error) {
	switch {
	case r.SourceErr != nil:
		return r.SourceErr
	case spec.Source == "":
		data, _ := spec.Bytes()
		s.content = view.InMemory(data)
	case len(r.Source) == 0 || r.Source[0].Type != state.TypeFile:
		return fmt.Errorf("the source %s is not a file; tree mirrors a directory", spec.Source)
	default:
		s.content = r.streamed(spec.Source, r.Source[0])
	}
	s.claim.Digest, err = s.content.Digest()
	return err
}

func (r *Resource) streamed(name string, file source.File) *view.Content {
	return view.Streamed(name, file.Size, file.SHA256, func() (io.ReadCloser, error) { return r.Open(file.Name) })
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
	case s.wanted() && !utf8.ValidString(path+s.claim.Via):
		return fmt.Errorf("the path %q is not UTF-8, so the state file could not record it", path)
	}
	return nil
}
