package plan

import (
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
)

// recurse passes attributes down through directories. It runs after all the
// resources, to reach the paths that they add, and leaves each attribute to a
// resource that names the path, or to a later recursion.
func (p *planner) recurse() (faults []Fault) {
	for i, o := range slices.Backward(p.Outcomes) {
		root := o.first
		if root == nil || !root.Recurse || !root.wanted() || root.target.After.Type != fsys.Dir {
			continue
		}
		if err := claim.Inside(root.target.Node, func(node *view.Node) error { return p.inherit(root, node) }); err != nil {
			faults = append(faults, Fault{i, err})
		}
	}
	return faults
}

// inherit claims a path only to put it back later. Drift is found from the root.
func (p *planner) inherit(root *step, node *view.Node) error {
	if p.Own(node.Path) {
		return nil
	}
	t, wanted := p.target(node), root.claim
	for _, attr := range claim.Attrs {
		if t.setter(attr) != nil {
			*attr.In(&wanted) = ""
		}
	}
	inner, err := p.attributes.Inherit(wanted, root.target.Path, t.After)
	if err != nil {
		return err
	}
	s := &step{index: root.index, target: t, takeover: root.takeover, Want: &spec.Want{}, claim: inner, unrecorded: true}
	err = p.run(s)
	s.unrecorded = p.instance == nil || s.before == s.after
	return err
}
