package plan

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/diff"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/glob"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// treeSteps returns the root's step, and then one for each member. A member is
// claimed like any file, with the root's path for a key.
func (p *planner) treeSteps(root *step, r *Resource) ([]*step, error) {
	if len(r.Source) == 0 || r.Source[0].Type != state.TypeDir {
		return nil, fmt.Errorf("the source %s is not a directory; file copies one file", root.Source)
	}
	member := *root
	member.claim.Key, member.claim.Via, member.claim.Options = root.target.Path, "", nil

	root.perm, root.claim.Mode = int(r.Source[0].Mode&0o777|0o700), modeOfCopy(root.Tree.DirMode, r.Source[0])
	if root.target.After.Exists() {
		leaveRoot(root)
	}
	if root.Tree.Purge {
		exclude := root.Tree.Exclude
		if root.Backup {
			exclude = append(slices.Clone(exclude), commit.BackupPattern)
		}
		claim.SetPurge(&root.claim, exclude)
	}

	steps, dirs := []*step{root}, map[string]*view.Node{".": root.target.Node}
	for _, file := range r.Source[1:] {
		parent := dirs[path.Dir(file.Name)]
		if parent == nil || file.Name == "." || !fs.ValidPath(strings.ToValidUTF8(file.Name, "?")) {
			return nil, fmt.Errorf("the listing of the source %s has the bad name %q", root.Source, file.Name)
		}
		node, err := parent.Child(path.Base(file.Name))
		if err != nil {
			return nil, err
		}
		s := member
		s.target, s.perm = p.target(node), int(file.Mode&0o777)
		switch file.Type {
		case state.TypeFile:
			p.copyFrom(&s, r, file)
		case state.TypeLink:
			s.content, s.claim.Digest = view.InMemory([]byte(file.Target)), digest.Of(file.Target)
			s.claim.Mode, s.claim.Options = "", map[string]string{claim.Type: file.Type}
		default:
			dirs[file.Name] = node
			s.perm, s.claim.Mode, s.claim.Options = s.perm|0o700, modeOfCopy(root.Tree.DirMode, file), map[string]string{claim.Type: state.TypeDir}
		}
		steps = append(steps, &s)
	}
	return steps, nil
}

// leaveRoot takes the attributes off the step of a root that is to keep its own.
func leaveRoot(root *step) {
	if !spec.IsOn(root.Tree.Root) {
		root.claim.Mode, root.claim.Owner, root.claim.Group = "", "", ""
	}
}

// finishTree purges, and lets go of former members that stay.
func (p *planner) finishTree(steps []*step) error {
	root, members := steps[0], map[string]bool{}
	for _, s := range steps {
		members[s.target.Path] = true
	}
	leaveRoot(root) // which has got them if it was made, and is not claimed for them
	isNew := p.isNewTree(root)
	if changes := diff.Attrs(root.before, root.after); changes != nil && isNew && root.Tree.Root == nil {
		p.warn("%s exists already, and changes too (%s); %w", root.target.Path, strings.Join(changes, ", "),
			option.Advice("{set set_root=false} to leave it as it is, or {set_root=true} to accept that"))
	}
	if err := p.purge(steps, members, isNew); err != nil {
		return err
	}
	former := state.Claim{Manager: root.claim.Manager, Kind: root.claim.Kind, Key: root.target.Path}
	for entry := range p.State.Under(root.target.Path) {
		if members[entry.Path] || !slices.ContainsFunc(entry.Claims, func(c state.Claim) bool { return claim.SameSubject(c, former) }) {
			continue
		}
		node, err := p.Disk.At(entry.Path)
		if err == nil {
			err = p.run(&step{index: root.index, target: p.target(node), state: kind.Forgotten, Want: &spec.Want{}, claim: former, unrecorded: true})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isNewTree reports whether neither the state file nor a receipt knows a tree at the root.
func (p *planner) isNewTree(root *step) bool {
	return !slices.ContainsFunc(root.target.claims, func(c state.Claim) bool { return claim.IsTree(c) && !c.Absent }) &&
		(p.instance == nil || p.receipted(root).Kind == "")
}

func (p *planner) purge(steps []*step, members map[string]bool, isNew bool) error {
	root := steps[0]
	purge, purges := claim.PurgeOf(root.claim, root.target.Path)
	if !purges {
		return nil
	}
	purge.Spared = func(path string) bool { return members[path] || p.Needed(path) }
	extras, err := purge.Extras(root.target.Node)
	if extras == nil {
		return err
	}
	if isNew && !root.Tree.PurgeAll && p.isUnrelated(steps) {
		return fmt.Errorf("purge would remove all that is in %s (%s), which has never been managed and has no file in common with %s. "+
			"Check that the destination and the source are the right way round, and then %w", root.target.Path, listPaths(extras), root.Source, option.Advice("{set force}"))
	}
	for _, extra := range extras {
		removal := p.removal(root, extra)
		removal.Backup = root.Backup
		if err := p.run(removal); err != nil {
			return err
		}
	}
	if p.instance != nil && p.instance.Revert {
		p.warn("purge removes %s, which destroy does not bring back", listPaths(extras))
	}
	return nil
}

// isUnrelated reports whether a tree's root had none of its files, and nothing that is claimed.
func (p *planner) isUnrelated(steps []*step) bool {
	for entry := range p.State.Under(steps[0].target.Path) {
		if slices.ContainsFunc(entry.Claims, claim.IsPresent) {
			return false
		}
	}
	return !slices.ContainsFunc(steps, func(s *step) bool { return s.content != nil && s.before.Exists() })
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
	s := t.lastWriter()
	for dir := t.Parent; dir != nil; dir = dir.Parent {
		if p.targets[dir] == nil && p.State.Get(dir.Path) == nil {
			continue
		}
		root := p.target(dir)
		for i, c := range root.claims {
			purge, purges := claim.PurgeOf(c, dir.Path)
			isMember := slices.ContainsFunc(t.claims, func(c state.Claim) bool { return claim.IsTree(c) && claim.RootOf(c) == dir.Path })
			if !purges || isMember || glob.Covers(purge.Exclude, dir.Path, t.Path) {
				continue
			}
			if at := slices.IndexFunc(root.steps, func(tree *step) bool { return tree.renews(c) }); at >= 0 {
				return &Fault{s.index, fmt.Errorf("it conflicts with resource %d, whose purge would remove it; exclude it there", root.steps[at].index+1)}
			}
			if fault := s.mayBreak(c, "purged tree", dir.Path); fault != nil {
				return fault
			}
			p.warn("%s is inside the tree %s, whose next purge will remove it; exclude it there", t.Path, dir.Path)
			root.claims[i].Options = map[string]string{claim.Type: state.TypeDir}
		}
	}
	return nil
}
