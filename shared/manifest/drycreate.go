package manifest

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
)

// dryCreate lets a plan find what the server would refuse. Admission can
// also refuse for want of something that an earlier stage brings, such as a
// Pod's ServiceAccount, so that is only a warning.
func (r *run) dryCreate(ctx context.Context, s *step) error {
	_, err := s.applyNew(ctx, dryRun, true)
	switch {
	case err == nil, kubeapi.IsNamespaceMissing(err) && r.assumes("the namespace "+s.id.Namespace):
		return nil
	case kubeapi.IsNamespaceMissing(err):
		return fmt.Errorf("%w; add the Namespace to the manifest, or create it first", err)
	case kubeapi.IsDenied(err):
		return err
	case apierrors.IsForbidden(err), apierrors.IsNotFound(err), kubeapi.IsWebhookDown(err), s.crd.isChanging() && isSchemaError(err):
		r.warn("%s could not be checked: %s", s.id, s.redact(err.Error()))
		return nil
	}
	return err
}

// dryCreateElsewhere finds misspelt fields in an object whose Namespace is still
// to come. Nothing else that the server says about another namespace counts.
func (r *run) dryCreateElsewhere(ctx context.Context, s *step) error {
	moved := s.desired.DeepCopy()
	moved.SetNamespace(metav1.NamespaceDefault)
	if _, err := create(withoutWarnings(ctx), r.client.Objects(s.mapping, metav1.NamespaceDefault), moved, dryRun); kubeapi.IsMalformed(err) {
		return err
	}
	return nil
}
