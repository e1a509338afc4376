package wire

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"syscall"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/lock"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// identities are the errors that errors.Is still finds on the other side.
var identities = map[string]error{
	"held":          lock.ErrHeld,
	"queue_timeout": lock.ErrQueueTimeout,
	"conflict":      state.ErrConflict,
	"differs":       engine.ErrDiffers,
	"no_run":        engine.ErrNoRun,
	"no_state":      state.ErrMissing,
	"not_state":     state.ErrNotState,
	"not_exist":     fs.ErrNotExist,
	"permission":    fs.ErrPermission,
	"no_space":      syscall.ENOSPC,
	"no_quota":      syscall.EDQUOT,
	"canceled":      context.Canceled,
	"deadline":      context.DeadlineExceeded,
}

// A fault is an error in transit. It keeps the shape of the error's tree, which
// fronts walk to put each fault beside its resource and option.
type fault struct {
	Message  string
	Is       []string
	Resource *resource
	Option   string
	Advice   option.Advice
	Cause    *fault
	Joined   []*fault
}

type resource struct {
	Index      int
	Kind, Path string
}

func describe(err error) *fault {
	if err == nil {
		return nil
	}
	f := &fault{Message: err.Error(), Cause: describe(errors.Unwrap(err))}
	for name, identity := range identities {
		if errors.Is(err, identity) {
			f.Is = append(f.Is, name)
		}
	}
	switch err := err.(type) { //nolint:errorlint // each level is described on its own
	case *engine.ResourceError:
		f.Resource = &resource{err.Index, err.Kind, err.Path}
	case option.Advice:
		f.Advice = err
	case *option.Error:
		f.Option = err.Option
	case interface{ Unwrap() []error }:
		for _, one := range err.Unwrap() {
			f.Joined = append(f.Joined, describe(one))
		}
	}
	return f
}

func (f *fault) restore() error {
	if f == nil {
		return nil
	}
	switch cause := f.Cause.restore(); {
	case f.Advice != "":
		return f.Advice
	case cause != nil && f.Resource != nil:
		return &engine.ResourceError{Index: f.Resource.Index, Kind: f.Resource.Kind, Path: f.Resource.Path, Err: cause}
	case cause != nil && f.Option != "":
		return &option.Error{Option: f.Option, Err: cause}
	case f.Joined == nil:
		return &wrapError{f, cause}
	}
	joined := &joinError{fault: f}
	for _, one := range f.Joined {
		if one != nil {
			joined.causes = append(joined.causes, one.restore())
		}
	}
	return joined
}

func (f *fault) is(target error) bool {
	return slices.ContainsFunc(f.Is, func(name string) bool { return errors.Is(identities[name], target) })
}

type wrapError struct {
	fault *fault
	cause error
}

func (e *wrapError) Error() string        { return e.fault.Message }
func (e *wrapError) Is(target error) bool { return e.fault.is(target) }
func (e *wrapError) Unwrap() error        { return e.cause }

type joinError struct {
	fault  *fault
	causes []error
}

func (e *joinError) Error() string   { return e.fault.Message }
func (e *joinError) Unwrap() []error { return e.causes }
