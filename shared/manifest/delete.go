package manifest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/redact"
)

// Delete deletes the set's members that still carry its marker, waits until
// they are gone, and removes its record. Objects may be empty; those given are
// deleted on the same terms even if the record has been lost. A set that does
// not exist is not an error. Members that are marked to be kept stay, and so
// does what [Set.Cascade] guards.
func (c *Cluster) Delete(ctx context.Context, set Set) (Report, error) {
	return c.deleteSet(ctx, Request{Set: set})
}

func (c *Cluster) deleteSet(ctx context.Context, request Request) (Report, error) {
	set := request.Set
	set.CreateOnly = false // It governs applies, and would refuse RenamedFrom.
	ctx, r, err := c.start(ctx, set, request.Check)
	if err != nil {
		return Report{}, err
	}
	r.keepAll, r.othersMayGo = request.Keep, request.OthersMayGo && request.Check
	for _, object := range set.Objects {
		id := object.ID()
		mapping, err := r.mapper.AnyVersion(ctx, object.kind())
		if kubeapi.IsNotServed(err) {
			continue
		}
		if err != nil {
			return Report{}, fmt.Errorf("%s: %s: %w", object.Source, id, err)
		}
		id.Namespace = r.namespaceFor(id, mapping)
		r.members[id] = cmp.Or(r.members[id], member{ID: id, Version: mapping.Resource.Version})
	}
	err = r.remove(ctx, r.planRemovals(ctx, slices.Collect(maps.Values(r.members))))
	if err == nil && !r.dryRun {
		err = r.record.remove(ctx)
	}
	if err == nil && !r.dryRun && r.former != nil {
		err = r.former.remove(ctx)
	}
	return r.report(), err
}

// remove carries out the removals stage by stage, and stops after the first stage that has a failure.
func (r *run) remove(ctx context.Context, removals []*removal) error {
	r.progress.Total += len(removals)
	for _, batch := range inStages(removals, func(d *removal) stage { return deleteStage(d.ID) }) {
		errs := untilDone(ctx, r, batch, func(d *removal) error {
			if d.err != nil {
				return final{d.err}
			}
			if !r.dryRun && d.fate != fateGone && d.fate != fateForeign {
				if err := r.removeOne(ctx, d); err != nil {
					return err
				}
			}
			r.advance(1, "removed %s", d.ID)
			return nil
		})
		for i, d := range batch {
			if errs[i] != nil {
				errs[i] = fmt.Errorf("cannot delete %s: %w", d.ID, hideValues(errs[i], func(text string) string { return redact.Message(text, nil) }))
			} else {
				r.noteRemoved(d)
			}
		}
		if err := joinErrors(errs); err != nil {
			return err
		}
	}
	return nil
}

// removeOne returns nil once nothing of ours is left under the member's name.
func (r *run) removeOne(ctx context.Context, d *removal) error {
	objects, live, err := r.find(ctx, d.member)
	switch {
	case err != nil:
		return err
	case live == nil || d.deleted && live.GetUID() != d.live.GetUID():
		return nil
	case d.deleted:
		return stillThere(live)
	}
	// It may have been marked or taken over while earlier stages were awaited.
	if now, note := r.ownFate(d.ID, live); now != fateDeleted && d.fate == fateDeleted {
		d.fate, d.note = now, note
	}
	switch {
	case !r.owns(live):
		return nil
	case d.fate != fateDeleted:
		return relabel(ctx, objects, live, nil)
	}
	if err := deleteObject(ctx, objects, live, metav1.DeletePropagationBackground); err != nil {
		return err
	}
	d.live, d.deleted = live, true
	return r.removeOne(ctx, d)
}

func (r *run) noteRemoved(d *removal) {
	delete(r.members, d.ID)
	switch d.fate {
	case fateGone:
	case fateForeign:
		r.warn("%s no longer carries the marker of this set, so it is left alone", d.ID)
	case fateSpared:
		r.warn("%s, so it stays and is no longer in the set", d.note)
	case fateKept:
		r.results = append(r.results, Result{ID: d.ID, Action: Kept, Note: d.note})
	case fateDeleted:
		r.results = append(r.results, Result{ID: d.ID, Action: Deleted, TakesAlong: countKinds(d.along), Note: d.note})
	}
}

// find returns a member's live object, which is nil if it or its kind is gone.
func (r *run) find(ctx context.Context, m member) (dynamic.ResourceInterface, *unstructured.Unstructured, error) {
	mapping, err := r.mapper.AnyVersion(ctx, schema.GroupVersionKind{Group: m.Group, Version: m.Version, Kind: m.Kind})
	if kubeapi.IsNotServed(err) {
		return nil, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	objects := r.client.Objects(mapping, m.Namespace)
	live, err := objects.Get(ctx, m.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	return objects, live, nil
}

// stillThere says what holds up the deletion of an object.
func stillThere(live metav1.Object) error {
	var reasons []string
	if finalizers := live.GetFinalizers(); len(finalizers) > 0 {
		reasons = append(reasons, "its finalizers are "+strings.Join(finalizers, ", "))
	}
	// A Namespace says in its conditions what it still holds.
	if object, ok := live.(*unstructured.Unstructured); ok && object.GetKind() == "Namespace" {
		for _, condition := range mapsAt(object.Object, "status", "conditions") {
			if condition["status"] == "True" {
				reasons = append(reasons, textAt(condition, "message"))
			}
		}
	}
	return waitingFor(strings.Join(append([]string{"it is still being deleted"}, reasons...), "; "))
}
