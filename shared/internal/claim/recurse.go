package claim

import (
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/perm"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// Inside calls visit for each file, directory and symlink under dir. It enters
// no mount, and passes over the further names of a file that has several.
func Inside(dir *view.Node, visit func(*view.Node) error) error {
	return inside(dir, visit, map[fsys.ID]bool{})
}

func inside(dir *view.Node, visit func(*view.Node) error, seen map[fsys.ID]bool) error {
	children, err := dir.Children()
	if err != nil {
		return err
	}
	for _, child := range children {
		if child.After.Type == fsys.Other || seen[child.Info.ID] || fsys.IsMount(child.Path) {
			continue
		}
		if child.Info.Links > 1 {
			seen[child.Info.ID] = true
		}
		err := visit(child)
		if err == nil && child.After.Type == fsys.Dir {
			err = inside(child, visit, seen)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// IsInherited reports whether a claim is one that Inherit gave.
func IsInherited(c state.Claim) bool { return IsAttributes(c) && RootOf(c) != "" }

// Inherit returns what a recursive claim on root wants of a path inside, which
// is as s describes. A file gains no special bit, and no right to be executed
// unless someone has that already.
func (x *Attributes) Inherit(c state.Claim, root string, s view.Snapshot) (state.Claim, error) {
	inner := state.Claim{Manager: c.Manager, Kind: "mode", Key: root, Owner: c.Owner, Group: c.Group, Mode: c.Mode}
	if s.Type != fsys.File || c.Mode == "" {
		return inner, nil
	}
	var allowed int
	for _, attr := range Attrs {
		allowed = s.Mode | 0o666
		var err error
		s.Attrs, err = x.Set(attr, *attr.In(&c), s)
		if err != nil {
			return inner, err
		}
	}
	if allowed&0o111 != 0 {
		allowed |= 0o111
	}
	inner.Mode = perm.Format(uint32(s.Mode & allowed))
	return inner, nil
}

// LessNearer takes from a recursive claim the attributes that a path inside
// has a nearer claim for: its own, or that of another recursion.
func LessNearer(recorded *state.File, c state.Claim, root, node *view.Node) state.Claim {
	for at := node; at != root; at = at.Parent {
		for _, nearer := range On(recorded, at.Path) {
			if IsInherited(nearer) || at != node && Option(nearer, Recurse) == "" {
				continue
			}
			for _, attr := range Attrs {
				if *attr.In(&nearer) != "" {
					*attr.In(&c) = ""
				}
			}
		}
	}
	return c
}
