package manifest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// ErrNoSet is returned by [Cluster.Members] when the cluster has no record of the set.
var ErrNoSet = errors.New("the cluster has no such set")

// ErrUnreachable is matched by the error of a run that got no usable answer
// from the cluster in time. It says nothing about any object.
var ErrUnreachable = kubeapi.ErrUnreachable

// ErrMalformed is matched by the error for an object of a built-in group with a
// misspelt kind or field, or a value of the wrong type. No other change to the cluster can cure that.
var ErrMalformed = errors.New("the object is malformed")

type malformed struct{ error }

func (e malformed) Is(target error) bool { return target == ErrMalformed }
func (e malformed) Unwrap() error        { return e.error }

// hideValues passes the part of an error that the server wrote through hide, and leaves our own words alone.
func hideValues(err error, hide func(string) string) error {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok {
		return err
	}
	return redactedError{err, strings.Replace(err.Error(), status.Error(), hide(status.Error()), 1)}
}

// redactedError matches its cause for errors.Is, and hands out nothing of it but its advice.
type redactedError struct {
	cause error
	text  string
}

func (e redactedError) Error() string { return e.text }

func (e redactedError) Is(target error) bool { return errors.Is(e.cause, target) }

func (e redactedError) Unwrap() error {
	if advice, ok := errors.AsType[option.Advice](e.cause); ok {
		return advice
	}
	return nil
}

const maxListedErrors = 20

// joinErrors is errors.Join with a bound, since one cause can fail every object.
func joinErrors(errs []error) error {
	errs = slices.DeleteFunc(slices.Clone(errs), func(err error) bool { return err == nil })
	if more := len(errs) - maxListedErrors; more > 0 {
		errs = append(errs[:maxListedErrors], fmt.Errorf("and %d more", more))
	}
	return errors.Join(errs...)
}
