package kubeapi

import (
	"errors"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/net"
)

// IsNotServed reports whether err is a [NotServedError].
func IsNotServed(err error) bool {
	_, ok := errors.AsType[*NotServedError](err)
	return ok
}

// IsWebhookDown reports whether the server could not reach an admission or
// conversion webhook. A webhook's denial is not that.
func IsWebhookDown(err error) bool {
	if err == nil || IsDenied(err) {
		return false
	}
	text := err.Error()
	return strings.Contains(text, "failed calling webhook") || strings.Contains(text, "conversion webhook for")
}

// IsDenied reports whether a webhook or an admission policy refused the request.
func IsDenied(err error) bool {
	return err != nil && (strings.Contains(err.Error(), "denied the request") || strings.Contains(err.Error(), "denied request"))
}

// IsTransient reports whether the same request may succeed later. Status 500
// alone does not say so: the server also gives it for a misspelt field.
func IsTransient(err error) bool {
	return IsWebhookDown(err) || IsStale(err) ||
		apierrors.IsTooManyRequests(err) || apierrors.IsServerTimeout(err) || apierrors.IsTimeout(err) ||
		net.IsConnectionReset(err) || net.IsHTTP2ConnectionLost(err)
}

// IsStale reports whether the object changed after it was read.
func IsStale(err error) bool {
	return apierrors.IsConflict(err) && !IsDenied(err) && len(FieldConflicts(err)) == 0
}

// IsNamespaceMissing reports whether a write failed because its namespace does not exist.
func IsNamespaceMissing(err error) bool {
	return apierrors.IsNotFound(err) && details(err).Kind == "namespaces"
}

// FieldConflicts lists the fields that an unforced apply would take from other managers.
func FieldConflicts(err error) []metav1.StatusCause {
	return slices.DeleteFunc(slices.Clone(details(err).Causes), func(cause metav1.StatusCause) bool {
		return cause.Type != metav1.CauseTypeFieldManagerConflict
	})
}

func details(err error) metav1.StatusDetails {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && status.ErrStatus.Details != nil {
		return *status.ErrStatus.Details
	}
	return metav1.StatusDetails{}
}
