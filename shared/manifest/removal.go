package manifest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// A fate is what becomes of a member that the set gives up.
type fate int

const (
	fateGone    fate = iota // It does not exist.
	fateForeign             // It does not carry the set's marker.
	fateKept                // The user asked for it to stay.
	fateSpared              // Deleting it would do harm that nobody asked for.
	fateDeleted
)

// A removal carries one member out of the set.
type removal struct {
	member
	// live is the object that the fate was decided for.
	live *unstructured.Unstructured
	fate fate
	// note is the reason to keep or spare it, or a caveat about along.
	note  string
	along []heldObject
	// deleted is set once the server has accepted the deletion.
	deleted bool
	err     error
}

const cascadeAdvice = option.Advice("{set cascade} to delete such an object with all that it holds")

// planRemovals decides every fate before anything is deleted, so that a check and a real run agree.
func (r *run) planRemovals(ctx context.Context, members []member) []*removal {
	slices.SortFunc(members, func(a, b member) int { return compareIDs(a.ID, b.ID) })
	removals := make([]*removal, len(members))
	for i, m := range members {
		removals[i] = &removal{member: m}
	}
	inParallel(removals, func(d *removal) error {
		_, d.live, d.err = r.find(ctx, d.member)
		d.fate, d.note = r.ownFate(d.ID, d.live)
		return nil
	})
	// A stage sees which members of the earlier ones stay after all.
	for _, batch := range inStages(removals, func(d *removal) stage { return deleteStage(d.ID) }) {
		leaving := r.leavingOf(removals)
		inParallel(batch, func(d *removal) error {
			if d.fate == fateDeleted && d.live.GetDeletionTimestamp() == nil {
				d.err = r.guard(ctx, d, leaving)
			}
			return nil
		})
	}
	return removals
}

// ownFate is the fate of an object as far as the object alone decides it.
func (r *run) ownFate(id ID, live *unstructured.Unstructured) (fate, string) {
	switch {
	case live == nil:
		return fateGone, ""
	case !r.owns(live):
		return fateForeign, ""
	case r.keepAll:
		return fateKept, ""
	case keepMark(live) != "":
		return fateKept, "it is marked " + keepMark(live)
	case id.is("Namespace") && slices.Contains([]string{"default", "kube-system", "kube-public", "kube-node-lease"}, id.Name):
		return fateSpared, fmt.Sprintf("%s belongs to Kubernetes", id)
	}
	return fateDeleted, ""
}

// leaving is what a run gives up, as one deletion needs to know it.
type leaving struct {
	// accounted holds the objects that go anyway, and are reported elsewhere.
	accounted map[ID]bool
	// staying holds the members that leave the set and not the cluster.
	staying []ID
}

func (r *run) leavingOf(removals []*removal) leaving {
	l := leaving{accounted: map[ID]bool{r.set.Record(): true}}
	if r.former != nil {
		l.accounted[r.former.set.Record()] = true
	}
	for _, d := range removals {
		switch d.fate {
		case fateDeleted:
			l.accounted[d.ID] = true
			for _, h := range d.along {
				l.accounted[h.id] = true
			}
		case fateKept, fateSpared:
			l.staying = append(l.staying, d.ID)
		case fateGone, fateForeign:
		}
	}
	return l
}

// guard finds what a deletion takes along, and spares the object if that is too much.
func (r *run) guard(ctx context.Context, d *removal, l leaving) error {
	spare := func(format string, args ...any) error {
		d.fate, d.note, d.along = fateSpared, fmt.Sprintf(format, args...), nil
		return nil
	}
	if i := slices.IndexFunc(l.staying, d.holds); i >= 0 {
		return spare("deleting %s would delete %s, which is kept", d.ID, l.staying[i])
	}
	neighbour, err := r.neighbourIn(ctx, d)
	if err != nil {
		return err
	}
	if neighbour != "" && !r.othersMayGo {
		return spare("deleting %s would delete %s", d.ID, neighbour)
	}
	if neighbour != "" {
		d.note = "it stays if it still holds " + neighbour
	}
	if d.is("Namespace") && !r.set.Cascade && (d.Adopted || wasMadeByOthers(d.live)) {
		return spare("%s was there before the set (%s)", d.ID, r.advise(cascadeAdvice))
	}

	along, complete, err := r.takenAlong(ctx, d)
	if err != nil {
		return fmt.Errorf("cannot tell what it holds: %w", err)
	}
	d.along = slices.DeleteFunc(along, func(h heldObject) bool {
		isAnotherSets := setOf(h).Name != "" && !r.owns(h) || h.GetLabels()[recordLabel] != ""
		return l.accounted[h.id] || neighbour != "" && isAnotherSets && keepMark(h) == ""
	})
	switch marked := slices.IndexFunc(d.along, func(h heldObject) bool { return keepMark(h) != "" }); {
	case marked >= 0:
		return spare("deleting %s would delete %s, which is marked %s", d.ID, d.along[marked].id, keepMark(d.along[marked]))
	case d.isCRD() && !r.set.Cascade && !complete:
		return spare("the objects of %s may not be listed (%s)", d.ID, r.advise(cascadeAdvice))
	case d.isCRD() && !r.set.Cascade && len(d.along) > 0:
		return spare("deleting %s would delete %d of its objects that are not the set's, such as %s (%s)", d.ID, len(d.along), d.along[0].id, r.advise(cascadeAdvice))
	case !complete:
		d.note = cmp.Or(d.note, "it may hold more, of kinds that could not be listed")
	}
	return nil
}

// holds reports whether another object is in this Namespace, or of the kind that this CRD defines.
func (d *removal) holds(other ID) bool {
	return d.ID == namespaceID(other.Namespace) || d.isCRD() && definedKind(d.live.Object) == schema.GroupKind{Group: other.Group, Kind: other.Kind}
}

func (r *run) takenAlong(ctx context.Context, d *removal) (along []heldObject, complete bool, err error) {
	switch {
	case d.is("Namespace"):
		found := r.contentsOf(ctx, d.Name)
		return withoutReplaceable(found.objects), found.complete, nil
	case d.is("PersistentVolumeClaim"):
		return r.volumeOf(ctx, d.live), true, nil
	case !d.isCRD():
		return withoutReplaceable(r.dependentsOf(ctx, d.ID, d.live)), true, nil
	}
	for _, version := range mapsAt(d.live.Object, "spec", "versions") {
		if kind := definedMapping(d.live.Object, definedKind(d.live.Object).WithVersion(textAt(version, "name"))); kind != nil {
			along, err = r.instancesOf(ctx, kind, "")
			if apierrors.IsForbidden(err) || kubeapi.IsMissingPath(err) {
				return nil, false, nil
			}
			return along, true, err
		}
	}
	return nil, false, nil
}
