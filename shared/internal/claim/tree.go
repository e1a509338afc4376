package claim

import (
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/glob"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// IsTree reports whether a claim is on the root of a tree, or on a member.
func IsTree(c state.Claim) bool { return kindOf(c).Owns == spec.ATree }

// RootOf returns the directory through which a claim covers its path: the root
// of a tree, or of a recursion. It is empty for a claim that names its own path.
func RootOf(c state.Claim) string {
	if IsPart(c) {
		return ""
	}
	return c.Key
}

// SetPurge records on the claim of a tree's root that it purges.
func SetPurge(root *state.Claim, exclude []string) {
	root.Options["purge"], root.Options["exclude"] = "true", strings.Join(exclude, "\n")
}

// A Purge finds what a tree has that its source does not.
type Purge struct {
	Root    string
	Exclude []string
	// Spared says which paths stay: members of the tree, and ensure's own files.
	Spared func(path string) bool
}

// PurgeOf returns the purge that a tree's root claim asks for, if it does.
func PurgeOf(c state.Claim, root string) (Purge, bool) {
	if !IsTree(c) || c.Options["purge"] == "" {
		return Purge{}, false
	}
	return Purge{Root: root, Exclude: strings.FieldsFunc(c.Options["exclude"], func(r rune) bool { return r == '\n' })}, true
}

// Extras returns the topmost paths under dir that are to go. A directory that
// holds something excluded stays, and a mount is never entered unless it is a
// member.
func (p Purge) Extras(dir *view.Node) ([]*view.Node, error) {
	extras, _, err := p.extras(dir)
	return extras, err
}

func (p Purge) extras(dir *view.Node) (extras []*view.Node, everything bool, err error) {
	children, err := dir.Children()
	if err != nil {
		return nil, false, err
	}
	everything = true
	for _, child := range children {
		if glob.Excludes(p.Exclude, strings.TrimPrefix(child.Path[len(p.Root):], "/")) {
			everything = false
			continue
		}
		goes := !p.Spared(child.Path)
		if goes && fsys.IsMount(child.Path) {
			everything = false
			continue
		}
		var inside []*view.Node
		if child.After.Type == fsys.Dir {
			var emptied bool
			inside, emptied, err = p.extras(child)
			if err != nil {
				return nil, false, err
			}
			goes = goes && emptied
		}
		if goes {
			extras = append(extras, child)
		} else {
			extras, everything = append(extras, inside...), false
		}
	}
	return extras, everything, nil
}
