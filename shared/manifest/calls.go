package manifest

import (
	"context"
	"encoding/json"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/owners"
)

var dryRun = []string{metav1.DryRunAll}

func (s *step) apply(ctx context.Context, body *unstructured.Unstructured, dryRun []string, force bool) (*unstructured.Unstructured, error) {
	return s.objects.Apply(ctx, s.id.Name, body, metav1.ApplyOptions{FieldManager: owners.Self, DryRun: dryRun, Force: force})
}

func create(ctx context.Context, objects dynamic.ResourceInterface, body *unstructured.Unstructured, dryRun []string) (*unstructured.Unstructured, error) {
	return objects.Create(ctx, body, metav1.CreateOptions{
		FieldManager: owners.Self, DryRun: dryRun, FieldValidation: metav1.FieldValidationStrict,
	})
}

// applyNew creates the object by a server-side apply, where that can express it.
func (s *step) applyNew(ctx context.Context, dryRun []string, force bool) (*unstructured.Unstructured, error) {
	created, err := s.apply(ctx, s.desired, dryRun, force)
	if kubeapi.HasDuplicates(err) {
		return create(ctx, s.objects, s.desired, dryRun)
	}
	return created, err
}

// replace gives s.live, unless it has changed since, this content and no other.
// It is a patch, which needs no more rights than an apply.
func (s *step) replace(ctx context.Context, content map[string]any, dryRun []string) (*unstructured.Unstructured, error) {
	next := (&unstructured.Unstructured{Object: content}).DeepCopy()
	next.SetResourceVersion(s.live.GetResourceVersion())

	pointer := strings.NewReplacer("~", "~0", "/", "~1")
	var operations []map[string]any
	for key, value := range next.Object {
		operations = append(operations, map[string]any{"op": "add", "path": "/" + pointer.Replace(key), "value": value})
	}
	for key := range s.live.Object {
		if _, stays := next.Object[key]; !stays && key != "status" {
			// Adding it first keeps the removal from failing, before the version is checked, if it is gone.
			path := "/" + pointer.Replace(key)
			operations = append(operations, map[string]any{"op": "add", "path": path, "value": ""}, map[string]any{"op": "remove", "path": path})
		}
	}
	patch, err := json.Marshal(operations)
	if err != nil {
		return nil, err
	}
	return s.objects.Patch(ctx, s.id.Name, types.JSONPatchType, patch, metav1.PatchOptions{
		FieldManager: owners.Self, DryRun: dryRun, FieldValidation: metav1.FieldValidationStrict,
	})
}

// relabel gives an object the marker of a set or, for nil, none.
func relabel(ctx context.Context, objects dynamic.ResourceInterface, live metav1.Object, set *SetID) error {
	labels := map[string]any{setLabel: nil, setNamespaceLabel: nil}
	if set != nil {
		labels[setLabel], labels[setNamespaceLabel] = set.Name, set.recordNamespace()
	}
	patch, err := json.Marshal(map[string]any{"metadata": map[string]any{"labels": labels, "resourceVersion": live.GetResourceVersion()}})
	if err == nil {
		_, err = objects.Patch(ctx, live.GetName(), types.MergePatchType, patch, metav1.PatchOptions{FieldManager: owners.Self})
	}
	return err
}

// deleteObject deletes the object only as it was read: not a successor of the
// same name, and not after another set has taken it over.
func deleteObject(ctx context.Context, objects dynamic.ResourceInterface, live metav1.Object, dependents metav1.DeletionPropagation) error {
	if live.GetDeletionTimestamp() != nil {
		return nil
	}
	options := metav1.NewPreconditionDeleteOptions(string(live.GetUID()))
	options.Preconditions.ResourceVersion = new(live.GetResourceVersion())
	options.PropagationPolicy = &dependents
	if err := objects.Delete(ctx, live.GetName(), *options); !apierrors.IsNotFound(err) {
		return err
	}
	return nil
}
