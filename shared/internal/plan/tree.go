package plan

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/glob"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// treeSteps returns the root's step, and then one for each member. A member is
// claimed like any file, with the root's path for a key.
func (p *planner) treeSteps(root *step, spec *kind.Tree, r *Resource) ([]*step, error) {
	if r.SourceErr != nil {
		return nil, r.SourceErr
	}
	if len(r.Source) == 0 || r.Source[0].Type != state.TypeDir {
		return nil, fmt.Errorf("the source %s is not a directory; file copies one file", spec.Source)
	}
	member := *root
	member.claim.Key, member.claim.Via, member.claim.Options = root.target.Path, "", nil

	root.perm, root.claim.Mode = int(r.Source[0].Mode&0o777|0o700), string(spec.DirMode)
	if spec.Purge {
		exclude := spec.Exclude
		if spec.Backup {
			exclude = append(slices.Clone(exclude), commit.BackupPattern)
		}
		root.claim.Options["purge"], root.claim.Options["exclude"] = "true", strings.Join(exclude, "\n")
	}

	steps, dirs := []*step{root}, map[string]*view.Node{".": root.target.Node}
	for _, file := range r.Source[1:] {
		parent := dirs[path.Dir(file.Name)]
		if parent == nil || file.Name == "." || !fs.ValidPath(strings.ToValidUTF8(file.Name, "?")) {
			return nil, fmt.Errorf("the listing of the source %s has the bad name %q", spec.Source, file.Name)
		}
		node, err := parent.Child(path.Base(file.Name))
		if err != nil {
			return nil, err
		}
		s := member
		s.target, s.perm = p.target(node), int(file.Mode&0o777)
		switch file.Type {
		case state.TypeFile:
			s.content, s.claim.Digest = r.streamed(path.Join(spec.Source, file.Name), file), file.SHA256
		case state.TypeLink:
			s.content, s.claim.Digest = view.InMemory([]byte(file.Target)), digest.Of(file.Target)
			s.claim.Mode, s.claim.Options = "", map[string]string{"type": file.Type}
		default:
			dirs[file.Name] = node
			s.perm, s.claim.Mode, s.claim.Options = s.perm|0o700, string(spec.DirMode), map[string]string{"type": state.TypeDir}
		}
		steps = append(steps, &s)
	}
	return steps, nil
}

// finishTree purges, and lets go of former members that stay.
func (p *planner) finishTree(steps []*step) error {
	root, members := steps[0], map[string]bool{}
	for _, s := range steps {
		members[s.target.Path] = true
	}
	if purge, ok := claim.PurgeOf(root.claim, root.target.Path); ok {
		purge.Spared = func(path string) bool { return members[path] || p.Needed(path) }
		extras, err := purge.Extras(root.target.Node)
		for _, extra := range extras {
			removal := p.removal(root, extra)
			if removal.write.Backup = root.write.Backup; err == nil {
				err = p.run(removal)
			}
		}
		if err != nil {
			return err
		}
		if p.instance != nil && p.instance.Revert && extras != nil {
			p.warn("purge removes %s, which destroy does not bring back", listPaths(extras))
		}
	}
	former := state.Claim{Manager: root.claim.Manager, Kind: "tree", Key: root.target.Path}
	for entry := range p.State.Under(root.target.Path) {
		if members[entry.Path] || !slices.ContainsFunc(entry.Claims, func(c state.Claim) bool { return claim.SameSubject(c, former) }) {
			continue
		}
		node, err := p.disk.At(entry.Path)
		if err == nil {
			err = p.run(&step{index: root.index, target: p.target(node), state: kind.Forgotten, claim: former})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func listPaths(nodes []*view.Node) string {
	const most = 10
	var paths []string
	for _, node := range nodes[:min(len(nodes), most)] {
		paths = append(paths, node.Path)
	}
	if len(nodes) > most {
		paths = append(paths, fmt.Sprintf("and %d more", len(nodes)-most))
	}
	return strings.Join(paths, ", ")
}

// checkPurges treats a new path in a tree that purges as a break of its claim.
func (p *planner) checkPurges(t *target) *Fault {
	if t.Before.Exists() || !t.After.Exists() || len(t.steps) == 0 {
		return nil
	}
	s := t.culprit()
	for dir := t.Parent; dir != nil; dir = dir.Parent {
		if p.targets[dir] == nil && p.State.Get(dir.Path) == nil {
			continue
		}
		root := p.target(dir)
		for i, c := range root.claims {
			purge, purges := claim.PurgeOf(c, dir.Path)
			isMember := slices.ContainsFunc(t.claims, func(c state.Claim) bool { return c.Kind == "tree" && c.Key == dir.Path })
			if !purges || isMember || glob.Covers(purge.Exclude, dir.Path, t.Path) {
				continue
			}
			if at := slices.IndexFunc(root.steps, func(tree *step) bool { return tree.renews(c) }); at >= 0 {
				return &Fault{s.index, fmt.Errorf("it fights with resource %d, whose purge would remove it; exclude it there", root.steps[at].index+1)}
			}
			if fault := s.mayBreak(c, "purged tree", dir.Path); fault != nil {
				return fault
			}
			p.warn("%s is inside the tree %s, whose next purge will remove it; exclude it there", t.Path, dir.Path)
			root.claims[i].Options = map[string]string{"type": state.TypeDir}
		}
	}
	return nil
}
