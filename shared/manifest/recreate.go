package manifest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/fields"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// A recreation is an update by deleting the object and creating it again.
type recreation struct {
	// orphan leaves the object's dependents in place, because some hold data.
	orphan bool
	// along is what goes with the object. Under orphan, these are Pods, which the run deletes itself.
	along []heldObject
}

// judgeInvalid handles an update that the server calls invalid. If the bare
// declaration could replace the object, no value is wrong and none is immutable:
// a declared field clashes with one of another manager, as a valueFrom does with a value.
func (r *run) judgeInvalid(ctx context.Context, s *step, declared map[string]any, invalid error) error {
	_, err := s.replace(ctx, declared, dryRun)
	if err == nil {
		return fmt.Errorf("%w; the manifest is valid, but not beside a field that someone else has set, so remove that one from the live object", invalid)
	}
	if kubeapi.IsTransient(err) || errors.Is(err, ErrUnreachable) {
		return err
	}
	var paths []string
	for _, cause := range kubeapi.Causes(invalid) {
		paths = append(paths, cause.Field)
	}
	return r.judgeImmutable(ctx, s, invalid, slices.Compact(paths)...)
}

// judgeImmutable tells a wrong value from a change to an immutable field. Only in
// the second case is a dry-run create of the same object stopped by nothing but its name.
func (r *run) judgeImmutable(ctx context.Context, s *step, invalid error, paths ...string) error {
	if _, err := create(ctx, s.objects, withoutHeldPorts(s.desired, s.live), dryRun); !apierrors.IsAlreadyExists(err) {
		if apierrors.IsInvalid(err) || kubeapi.IsMalformed(err) {
			return err
		}
		return invalid
	}
	named := r.set.namesForRecreation(s.id)
	switch keep := keepMark(s.live); {
	case s.id.holdsData():
		return fmt.Errorf("%w; it cannot change in place, and recreating it would lose data, so delete it yourself if you mean to", invalid)
	case keep != "" && !named:
		return fmt.Errorf("%w; it cannot change in place, and is marked %s, so %w", invalid, keep, option.Advice("name it in {recreate_only} to delete it and create it again"))
	case len(r.set.RecreateOnly) > 0 && !named:
		return fmt.Errorf("%w; it cannot change in place, so %w", invalid, option.Advice("add it to {recreate_only} to delete it and create it again"))
	case !r.set.Recreate && !named:
		return fmt.Errorf("%w; it cannot change in place, so %w", invalid, option.Advice("{allow recreate} to delete it and create it again"))
	}
	for _, path := range paths {
		s.changes = append(s.changes, fields.Change{Path: path})
	}
	s.recreation = r.planRecreation(ctx, s)
	return nil
}

func (r *run) planRecreation(ctx context.Context, s *step) *recreation {
	along := r.dependentsOf(ctx, s.id, s.live)
	holdsData := slices.ContainsFunc(along, func(h heldObject) bool { return h.id.holdsData() || keepMark(h) != "" })
	if !holdsData && !s.id.is("StatefulSet") {
		return &recreation{along: withoutReplaceable(along)}
	}
	// Pods that a new selector misses would hold the names that the new StatefulSet needs.
	unselected := slices.DeleteFunc(along, func(h heldObject) bool { return !s.id.is("StatefulSet") || !h.id.is("Pod") || selects(s.desired, h) })
	return &recreation{orphan: true, along: unselected}
}

func selects(workload *unstructured.Unstructured, pod metav1.Object) bool {
	declared, _, _ := unstructured.NestedMap(workload.Object, "spec", "selector")
	var selector metav1.LabelSelector
	if runtime.DefaultUnstructuredConverter.FromUnstructured(declared, &selector) != nil {
		return true
	}
	parsed, err := metav1.LabelSelectorAsSelector(&selector)
	return err != nil || parsed.Matches(labels.Set(pod.GetLabels()))
}

func (r *run) deleteForRecreation(ctx context.Context, s *step) error {
	dependents := metav1.DeletePropagationBackground
	if s.recreation.orphan {
		dependents = metav1.DeletePropagationOrphan
	}
	if err := deleteObject(ctx, s.objects, s.seen, dependents); err != nil {
		return err
	}
	return waitingFor("it is being deleted, to be created again")
}

// deleteUnselectedPods runs between the deletion and the creation.
func (r *run) deleteUnselectedPods(ctx context.Context, s *step) error {
	if s.recreation == nil || !s.recreation.orphan {
		return nil
	}
	pods := r.client.Resource(schema.GroupVersionResource{Version: "v1", Resource: "pods"}).Namespace(s.id.Namespace)
	for _, pod := range s.recreation.along {
		err := pods.Delete(ctx, pod.id.Name, *metav1.NewPreconditionDeleteOptions(string(pod.GetUID())))
		if err != nil && !apierrors.IsNotFound(err) && !apierrors.IsConflict(err) {
			return fmt.Errorf("cannot delete %s, which the new selector does not match: %w", pod.id, err)
		}
	}
	return nil
}

// withoutHeldPorts drops the node ports that the live Service holds, which would
// fail a dry-run create although deleting the Service frees them.
func withoutHeldPorts(desired, live *unstructured.Unstructured) *unstructured.Unstructured {
	probe := desired.DeepCopy()
	for _, port := range mapsAt(probe.Object, "spec", "ports") {
		for _, held := range mapsAt(live.Object, "spec", "ports") {
			if number, ok := held["nodePort"].(int64); ok && port["nodePort"] == number {
				delete(port, "nodePort")
			}
		}
	}
	return probe
}
