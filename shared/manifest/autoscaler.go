package manifest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/fields"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/owners"
)

// leaveReplicasToAutoscaler ignores a replica count that leaves the manifest for an
// autoscaler's sake. Until that first scales, the field is still ours, and would fall to 1.
func (r *run) leaveReplicasToAutoscaler(ctx context.Context, s *step) error {
	replicas := fieldpath.MakePathOrDie("spec", "replicas")
	wasDeclared := r.members[s.id].Fields.Has(replicas) ||
		slices.ContainsFunc(s.managers.At(replicas), func(m owners.Manager) bool { return m.IsSelf() || m.IsClientSide() })
	if !wasDeclared || fields.Has(s.desired.Object, replicas) {
		return nil
	}
	scales := func(autoscaler map[string]any) bool {
		return textAt(autoscaler, "spec", "scaleTargetRef", "name") == s.id.Name &&
			cmp.Or(textAt(autoscaler, "spec", "scaleTargetRef", "kind"), "Deployment") == s.id.Kind
	}
	isScaled := slices.ContainsFunc(r.steps, func(other *step) bool { return other.id.Namespace == s.id.Namespace && scales(other.desired.Object) })
	if !isScaled && s.id.Namespace != "" {
		resource := schema.GroupVersionResource{Group: "autoscaling", Version: "v1", Resource: "horizontalpodautoscalers"}
		live, err := r.client.Resource(resource).Namespace(s.id.Namespace).List(ctx, metav1.ListOptions{})
		if err != nil && !apierrors.IsForbidden(err) {
			return fmt.Errorf("cannot tell whether an autoscaler manages its replicas: %w", err)
		}
		isScaled = err == nil && slices.ContainsFunc(live.Items, func(item unstructured.Unstructured) bool { return scales(item.Object) })
	}
	if isScaled {
		path, _ := fields.ParsePath("spec.replicas") // It is a valid path.
		s.untouched = append(s.untouched, path)
	}
	return nil
}
