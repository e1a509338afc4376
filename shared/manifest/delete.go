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
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/redact"
)

// Delete deletes the set's members that still carry its marker, waits until
// they are gone, and removes its record. Objects may be empty; those given are
// deleted on the same terms even if the record has been lost. A set that does
// not exist is not an error.
func (c *Cluster) Delete(ctx context.Context, set Set) (Report, error) {
	return c.deleteSet(ctx, set, false)
}

func (c *Cluster) deleteSet(ctx context.Context, set Set, dryRun bool) (Report, error) {
	set.CreateOnly = false // It governs applies, and would refuse RenamedFrom.
	r, err := c.start(ctx, set, dryRun)
	if err != nil {
		return Report{}, err
	}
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
	if err = r.remove(ctx, slices.Collect(maps.Values(r.members))); err == nil && !dryRun {
		if err = r.record.remove(ctx); err == nil && r.former != nil {
			err = r.former.remove(ctx)
		}
	}
	return r.report(), err
}

// prune deletes the members that have left the manifest.
func (r *run) prune(ctx context.Context) error {
	wanted := map[ID]bool{}
	// Deleting one of these would take something that is still wanted with it.
	needed := map[ID]ID{namespaceID(r.set.home()): r.set.Record()}
	for _, s := range r.steps {
		wanted[s.id] = true
		needed[namespaceID(s.id.Namespace)] = s.id
		crdName := s.mapping.Resource.GroupResource().String()
		needed[ID{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition", Name: crdName}] = s.id
	}

	var stale []member
	for id, m := range r.members {
		switch holds, isNeeded := needed[id]; {
		case wanted[id]:
		case isNeeded:
			r.warn("%s has left the manifest, but deleting it would delete %s, so it stays and is no longer in the set", id, holds)
			if err := r.release(ctx, m); err != nil {
				return err
			}
		default:
			stale = append(stale, m)
		}
	}
	err := r.remove(ctx, stale)
	r.pruned = err == nil
	return err
}

// A removal carries one member through its deletion.
type removal struct {
	member
	// uid is that of the object that this run has deleted, once it has.
	uid types.UID
}

func (r *run) remove(ctx context.Context, members []member) error {
	slices.SortFunc(members, func(a, b member) int { return compareIDs(a.ID, b.ID) })
	removals := make([]*removal, len(members))
	for i, m := range members {
		removals[i] = &removal{member: m}
	}
	r.progress.Total += len(removals)

	var failures []error
	for _, batch := range inStages(removals, func(d *removal) stage { return deleteStage(d.ID) }) {
		errs := untilDone(ctx, r, batch, func(d *removal) error { return r.removeOne(ctx, d) })
		for i, d := range batch {
			if errs[i] != nil {
				failures = append(failures, fmt.Errorf("cannot delete %s: %s", d.ID, redact.Message(errs[i].Error(), nil)))
				continue
			}
			delete(r.members, d.ID)
			if d.uid != "" {
				r.results = append(r.results, Result{ID: d.ID, Action: Deleted})
			}
		}
		if len(failures) > 0 {
			return joinErrors(failures)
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
	case live == nil || d.uid != "" && live.GetUID() != d.uid:
	case d.uid != "":
		return stillThere(live)
	case !r.owns(live):
		r.warn("%s no longer carries the marker of this set, so it is left alone", d.ID)
	case d.is("Namespace") && slices.Contains([]string{"default", "kube-system", "kube-public", "kube-node-lease"}, d.Name):
		r.warn("%s belongs to Kubernetes, so it stays and is no longer in the set", d.ID)
		err = r.unmark(ctx, objects, live)
	default:
		if err = r.deleteUnlessShared(ctx, d, objects, live); d.uid != "" && !r.dryRun {
			return r.removeOne(ctx, d)
		}
	}
	if err == nil {
		r.advance(1, "%s %s", Deleted, d.ID)
	}
	return err
}

// deleteUnlessShared sets d.uid if the object is deleted, or in a dry run would be.
func (r *run) deleteUnlessShared(ctx context.Context, d *removal, objects dynamic.ResourceInterface, live *unstructured.Unstructured) error {
	neighbour, err := r.neighbourIn(ctx, d.ID, live)
	if neighbour != "" {
		r.warn("deleting %s would delete %s, so it stays and is no longer in the set", d.ID, neighbour)
		return r.unmark(ctx, objects, live)
	}
	if err == nil && !r.dryRun {
		err = deleteObject(ctx, objects, live)
	}
	if err == nil {
		d.uid = live.GetUID()
	}
	return err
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

// release takes a member out of the set without deleting it.
func (r *run) release(ctx context.Context, m member) error {
	objects, live, err := r.find(ctx, m)
	if err == nil && live != nil && r.owns(live) {
		err = r.unmark(ctx, objects, live)
	}
	if err != nil {
		return fmt.Errorf("cannot take %s out of the set: %w", m.ID, err)
	}
	delete(r.members, m.ID)
	return nil
}

func (r *run) unmark(ctx context.Context, objects dynamic.ResourceInterface, live metav1.Object) error {
	if r.dryRun {
		return nil
	}
	patch := fmt.Appendf(nil, `{"metadata":{"labels":{%q:null,%q:null}}}`, setLabel, setNamespaceLabel)
	_, err := objects.Patch(ctx, live.GetName(), types.MergePatchType, patch, metav1.PatchOptions{FieldManager: fieldManager})
	return err
}

// deleteObject deletes the object only as it was read: not a successor of the
// same name, and not after another set has taken it over.
func deleteObject(ctx context.Context, objects dynamic.ResourceInterface, live metav1.Object) error {
	if live.GetDeletionTimestamp() != nil {
		return nil
	}
	options := metav1.NewPreconditionDeleteOptions(string(live.GetUID()))
	options.Preconditions.ResourceVersion = new(live.GetResourceVersion())
	options.PropagationPolicy = new(metav1.DeletePropagationBackground)
	if err := objects.Delete(ctx, live.GetName(), *options); !apierrors.IsNotFound(err) {
		return err
	}
	return nil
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
	return notYet(strings.Join(append([]string{"it is still being deleted"}, reasons...), "; "))
}
