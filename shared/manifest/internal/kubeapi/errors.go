package kubeapi

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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

// IsTransient reports whether the work may succeed if it starts again from a fresh
// read. Faults of the way to the server are not that: the transport has retried those.
func IsTransient(err error) bool { return IsWebhookDown(err) || IsStale(err) }

// HasDuplicates reports whether a server-side apply refused two items of a list
// that have one key. Other ways of writing accept them.
func HasDuplicates(err error) bool {
	return code(err) == http.StatusInternalServerError && strings.Contains(err.Error(), "duplicate entries for key")
}

// IsMalformed reports whether the server could not read an object as its kind,
// for an unknown field or a wrong type. It gives status 500 for that too.
func IsMalformed(err error) bool {
	if IsDenied(err) || IsWebhookDown(err) {
		return false
	}
	return apierrors.IsBadRequest(err) ||
		code(err) == http.StatusInternalServerError && strings.Contains(err.Error(), "failed to create typed patch object")
}

// IsRefusedValue reports whether the server's own validation, and no policy, refused an object.
func IsRefusedValue(err error) bool { return apierrors.IsInvalid(err) && !IsDenied(err) }

// Causes lists the fields that the server found fault with.
func Causes(err error) []metav1.StatusCause { return details(err).Causes }

func code(err error) int32 {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok {
		return status.ErrStatus.Code
	}
	return 0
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
