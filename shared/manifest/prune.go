package manifest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// departed returns the members that have left the manifest. needed gives, for
// those that hold something that is still wanted, one such object.
func (r *run) departed() (departed []member, needed map[ID]ID) {
	wanted := map[ID]bool{}
	needed = map[ID]ID{namespaceID(r.set.recordNamespace()): r.set.Record()}
	for _, s := range r.steps {
		wanted[s.id] = true
		needed[namespaceID(s.id.Namespace)] = s.id
		if s.mapping != nil { // Its API may be down.
			needed[ID{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition", Name: s.mapping.Resource.GroupResource().String()}] = s.id
		}
	}
	for id, m := range r.members {
		if !wanted[id] {
			departed = append(departed, m)
		}
	}
	return departed, needed
}

func (r *run) planPrune(ctx context.Context) []*removal {
	departed, needed := r.departed()
	var spared []*removal
	departed = slices.DeleteFunc(departed, func(m member) bool {
		holds, isNeeded := needed[m.ID]
		if isNeeded {
			spared = append(spared, &removal{member: m, fate: fateSpared, note: fmt.Sprintf("%s has left the manifest, but deleting it would delete %s", m.ID, holds)})
		}
		return isNeeded
	})
	return append(spared, r.planRemovals(ctx, departed)...)
}

// prune deletes the members that have left the manifest.
func (r *run) prune(ctx context.Context) (err error) {
	if r.set.prunes() {
		err = r.remove(ctx, r.planPrune(ctx))
	} else if r.former != nil && !r.dryRun {
		err = r.carryOver(ctx)
	}
	r.pruned = err == nil
	return err
}

// carryOver moves the members that are not pruned to the set's new name.
func (r *run) carryOver(ctx context.Context) error {
	departed, _ := r.departed()
	return joinErrors(untilDone(ctx, r, departed, func(m member) error {
		objects, live, err := r.find(ctx, m)
		if live != nil && r.former.set.marks(live) {
			err = relabel(ctx, objects, live, &r.set.SetID)
		}
		if err != nil {
			return fmt.Errorf("cannot move %s to the set %s: %w", m.ID, r.set.SetID, err)
		}
		return nil
	}))
}

// refuseUnrelatedManifest stops a manifest that looks like that of another set, as the
// staging overlay under production's name does, before it costs data.
func (r *run) refuseUnrelatedManifest(ctx context.Context) error {
	departed, _ := r.departed()
	if r.set.Takeover || !r.set.prunes() || len(departed) == 0 || len(departed) < len(r.members) {
		return nil
	}
	defer r.listings.Clear() // The prune looks again.
	var lost []string
	for _, d := range r.planPrune(ctx) {
		if d.err != nil && d.holdsData() {
			return fmt.Errorf("cannot tell whether %s would be deleted: %w", d.ID, d.err)
		}
		if d.fate == fateDeleted && (d.holdsData() || slices.ContainsFunc(d.along, func(h heldObject) bool { return h.id.holdsData() })) {
			lost = append(lost, d.String())
		}
	}
	if len(lost) == 0 {
		return nil
	}
	if more := len(lost) - maxListedErrors; more > 0 {
		lost = append(lost[:maxListedErrors], fmt.Sprintf("and %d more", more))
	}
	return fmt.Errorf("the manifest keeps none of the members of the set %s, and would delete %s; %w",
		r.set.SetID, strings.Join(lost, ", "), option.Advice("check the set's name, or {set takeover} to replace all that it has"))
}
