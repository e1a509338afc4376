// Package view is the file system as a plan sees it: each path as it is, read
// at most once, and as it will be. It never writes.
package view

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
)

// A Snapshot is a path at one moment.
type Snapshot struct {
	Type fsys.Type
	fsys.Attrs
	// Content is a file's bytes, or a link's target.
	Content *Content
}

// Exists reports whether anything is there.
func (s Snapshot) Exists() bool { return s.Type != fsys.Missing }

// IsPublic reports whether the mode lets anyone read.
func (s Snapshot) IsPublic() bool { return s.Mode&0o004 != 0 }

// A Node is one resolved path.
type Node struct {
	Path   string
	Parent *Node
	// Info is what the kernel said.
	Info fsys.Info
	// After starts as Before. Their Content is the same pointer exactly when the
	// bytes are the same.
	Before, After Snapshot
	// Planned is set by Advance on a node whose content the disk does not have.
	Planned  bool
	children map[string]*Node
	// inMemory is set where there is no disk to read.
	inMemory bool
}

// Rewritten reports whether the path appears, goes, or gets other content.
func (n *Node) Rewritten() bool {
	return n.Before.Type != n.After.Type || n.Before.Content != n.After.Content
}

// Changed reports whether anything about the path changes.
func (n *Node) Changed() bool { return n.Before != n.After }

// SetContent changes After's content, unless it has these bytes already.
func (n *Node) SetContent(content *Content) error {
	for _, known := range []*Content{n.After.Content, n.Before.Content} {
		if known == nil || known == n.Before.Content && n.Before.Type != n.After.Type {
			continue
		}
		if same, err := known.equal(content); same || err != nil {
			n.After.Content = known
			return err
		}
	}
	n.After.Content = content
	return nil
}

// Child returns the node of a name in n, whether or not either exists.
func (n *Node) Child(name string) (*Node, error) {
	if child := n.children[name]; child != nil {
		return child, nil
	}
	child := &Node{Path: strings.TrimSuffix(n.Path, "/") + "/" + name, Parent: n, inMemory: n.inMemory}
	if n.Before.Type == fsys.Dir && !n.inMemory {
		if err := child.read(); err != nil {
			return nil, err
		}
	}
	if n.children == nil {
		n.children = map[string]*Node{}
	}
	n.children[name] = child
	return child, nil
}

func (n *Node) read() (err error) {
	n.Info, err = fsys.Lstat(n.Path)
	if err != nil {
		return err
	}
	n.Before = Snapshot{Type: n.Info.Type, Attrs: n.Info.Attrs}
	switch n.Info.Type {
	case fsys.File:
		n.Before.Content = OnDisk(n.Path, n.Info.Size)
	case fsys.Link:
		var target string
		target, err = os.Readlink(n.Path)
		n.Before.Content = InMemory([]byte(target))
	}
	n.After = n.Before
	return err
}

// Children returns what a directory will hold, sorted by name.
func (n *Node) Children() ([]*Node, error) {
	if n.Before.Type == fsys.Dir && !n.inMemory {
		names, err := fsys.Names(n.Path)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if _, err := n.Child(name); err != nil {
				return nil, err
			}
		}
	}
	return slices.DeleteFunc(n.seen(), func(child *Node) bool { return !child.After.Exists() }), nil
}

func (n *Node) seen() []*Node {
	return slices.SortedFunc(maps.Values(n.children), func(a, b *Node) int { return strings.Compare(a.Path, b.Path) })
}

// Drop frees a node that is no longer needed.
func (n *Node) Drop() {
	if n.Parent != nil && n.children == nil {
		delete(n.Parent.children, filepath.Base(n.Path))
	}
}

// A View is a tree of nodes. It is not for concurrent use.
type View struct {
	root    *Node
	planned []string
}

// New returns a view of the disk.
func New() *View {
	root := &Node{Path: "/"}
	_ = root.read() // if even this fails, every path reads as missing
	return &View{root: root}
}

// Of returns a view that reads no disk. It holds these files, by their absolute
// paths, and the directories above them.
func Of(files map[string]string) *View {
	dir := Snapshot{Type: fsys.Dir, Attrs: fsys.Attrs{Mode: 0o755}}
	v := &View{root: &Node{Path: "/", Before: dir, After: dir, inMemory: true}}
	for path, content := range files {
		node, _ := v.At(path) // nothing is read, so nothing fails
		node.Before = Snapshot{Type: fsys.File, Attrs: fsys.Attrs{Mode: 0o644}, Content: InMemory([]byte(content))}
		node.After = node.Before
		for parent := node.Parent; parent != nil; parent = parent.Parent {
			parent.Before, parent.After = dir, dir
		}
	}
	return v
}

// Changed returns the nodes that change, parents first.
func (v *View) Changed() (changed []*Node) {
	var walk func(*Node)
	walk = func(n *Node) {
		if n.Changed() {
			changed = append(changed, n)
		}
		for _, child := range n.seen() {
			walk(child)
		}
	}
	walk(v.root)
	return changed
}

// Advance takes the changes as made, so that a check can plan more on top of them.
func (v *View) Advance() {
	for _, n := range v.Changed() {
		if n.Rewritten() {
			n.Planned, v.planned = true, append(v.planned, n.Path)
		}
		n.inMemory = n.inMemory || n.Before.Type != n.After.Type
		n.Before = n.After
	}
}

// Planned returns the paths of the nodes that Advance has marked.
func (v *View) Planned() []string { return v.planned }

// Follow returns the node that an absolute path will lead to.
func (v *View) Follow(path string) (*Node, error) { return v.walk(v.root, path, true, new(int)) }

// At is like Follow, but stops at a symlink in the last place.
func (v *View) At(path string) (*Node, error) { return v.walk(v.root, path, false, new(int)) }

const maxLinks = 40

func (v *View) walk(node *Node, path string, followLast bool, links *int) (*Node, error) {
	if filepath.IsAbs(path) {
		node = v.root
	}
	for path != "" {
		var name string
		var err error
		name, path, _ = strings.Cut(path, "/")
		switch name {
		case "", ".":
		case "..":
			if node.Parent != nil {
				node = node.Parent
			}
		default:
			node, err = node.Child(name)
			if err == nil && node.After.Type == fsys.Link && (followLast || path != "") {
				node, err = v.followLink(node, links)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return node, nil
}

// followLink refuses a link by which another user could steer us to something
// that is not theirs.
func (v *View) followLink(link *Node, links *int) (*Node, error) {
	*links++
	if *links > maxLinks {
		return nil, fmt.Errorf("%s: too many levels of symbolic links", link.Path)
	}
	target, err := v.walk(link.Parent, link.After.Content.String(), true, links)
	if err != nil {
		return nil, err
	}
	reached := target
	for !reached.After.Exists() && reached.Parent != nil {
		reached = reached.Parent
	}
	if owner := link.After.UID; os.Geteuid() == 0 && owner != 0 && owner != reached.After.UID {
		return nil, fmt.Errorf("refusing to follow the symlink %s: it belongs to user %d, who does not own %s; name the real path instead",
			link.Path, owner, reached.Path)
	}
	return target, nil
}
