package manifest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/fields"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// judgeInvalid handles an update that the server calls invalid. If the object
// could be replaced whole, no value is wrong and none is immutable: a declared
// field clashes with one of another manager, as a valueFrom does with a value.
func (r *run) judgeInvalid(ctx context.Context, s *step, invalid error) error {
	whole := s.desired.DeepCopy()
	whole.SetResourceVersion(s.live.GetResourceVersion())
	after, err := s.objects.Update(ctx, whole, metav1.UpdateOptions{FieldManager: fieldManager, DryRun: dryRun})
	if kubeapi.IsTransient(err) {
		return err
	}
	if err != nil {
		return r.judgeImmutable(ctx, s, invalid)
	}
	left := leftovers(s.live, whole)
	if len(left) <= 1 { // The first is the annotation.
		return fmt.Errorf("%w; the manifest is valid, but not beside a field that someone else has set, so remove that one from the live object", invalid)
	}
	// The write removes the leftovers first, which may end the clash.
	s.changes = slices.DeleteFunc(fields.Diff(s.live.Object, after.Object), func(c fields.Change) bool { return c.After == nil })
	s.changes = append(s.changes, left...)
	return nil
}

// judgeImmutable tells a wrong value from a change to an immutable field. Only in
// the second case is a dry-run create of the same object stopped by nothing but its name.
func (r *run) judgeImmutable(ctx context.Context, s *step, invalid error) error {
	if _, err := s.create(ctx, withoutHeldPorts(s.desired, s.live), dryRun); !apierrors.IsAlreadyExists(err) {
		if apierrors.IsInvalid(err) {
			return err
		}
		return invalid
	}
	if s.id.isCRD() || s.id.is("Namespace", "PersistentVolumeClaim", "PersistentVolume") {
		return fmt.Errorf("%w; it cannot change in place, and recreating it would lose data, so delete it yourself if you mean to", invalid)
	}
	if !r.set.Recreate {
		return fmt.Errorf("%w; it cannot change in place, so %w", invalid, option.Advice("{allow recreate} to delete it and create it again"))
	}
	s.recreate = true
	if status, ok := errors.AsType[*apierrors.StatusError](invalid); ok && status.ErrStatus.Details != nil {
		for _, cause := range status.ErrStatus.Details.Causes {
			change := fields.Change{Path: cause.Field}
			if len(s.changes) == 0 || s.changes[len(s.changes)-1].Path != change.Path {
				s.changes = append(s.changes, change)
			}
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

// strategySwitch returns the field of a workload that leaves rolling updates,
// or "". The server defaults rollingUpdate, no manager owns it, and so no apply
// can remove it; but the new strategy is invalid beside it.
func strategySwitch(desired, live *unstructured.Unstructured) (field string) {
	switch desired.GroupVersionKind().GroupKind().String() {
	case "Deployment.apps":
		field = "strategy"
	case "StatefulSet.apps":
		field = "updateStrategy"
	default:
		return ""
	}
	isSet := func(object *unstructured.Unstructured) bool {
		value, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", field, "rollingUpdate")
		return value != nil
	}
	wanted := textAt(desired.Object, "spec", field, "type")
	if (wanted == "Recreate" && field == "strategy" || wanted == "OnDelete" && field != "strategy") && isSet(live) && !isSet(desired) {
		return field
	}
	return ""
}

// holdBackStrategy takes such a switch out of a dry run's body, and returns it.
func holdBackStrategy(body, live *unstructured.Unstructured) []fields.Change {
	field := strategySwitch(body, live)
	if field == "" {
		return nil
	}
	path := []string{"spec", field, "type"}
	change := fields.Change{Path: strings.Join(path, "."), Before: textAt(live.Object, path...), After: textAt(body.Object, path...)}
	childMap(body.Object, "spec")[field] = childMap(live.DeepCopy().Object, "spec")[field]
	return []fields.Change{change}
}

// switchStrategy makes such a switch by a merge patch, and updates s.live.
func (s *step) switchStrategy(ctx context.Context, body *unstructured.Unstructured) error {
	field := strategySwitch(body, s.live)
	if field == "" {
		return nil
	}
	patch, err := json.Marshal(map[string]any{"spec": map[string]any{
		field: map[string]any{"type": textAt(body.Object, "spec", field, "type"), "rollingUpdate": nil},
	}})
	if err != nil {
		return err
	}
	return s.patch(ctx, types.MergePatchType, patch)
}

func (s *step) patch(ctx context.Context, format types.PatchType, patch []byte) error {
	patched, err := s.objects.Patch(ctx, s.id.Name, format, patch, metav1.PatchOptions{FieldManager: fieldManager})
	if err == nil {
		s.live = patched
	}
	return err
}
