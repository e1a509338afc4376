package manifest

import (
	"errors"
	"fmt"
	"slices"
)

// ErrNoSet is returned by [Cluster.Members] when the cluster has no record of the set.
var ErrNoSet = errors.New("the cluster has no such set")

const maxListedErrors = 20

// joinErrors is errors.Join with a bound, since one cause can fail every object.
func joinErrors(errs []error) error {
	errs = slices.DeleteFunc(slices.Clone(errs), func(err error) bool { return err == nil })
	if more := len(errs) - maxListedErrors; more > 0 {
		errs = append(errs[:maxListedErrors], fmt.Errorf("and %d more", more))
	}
	return errors.Join(errs...)
}
