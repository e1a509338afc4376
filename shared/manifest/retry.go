package manifest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
)

const (
	workers      = 16
	firstPause   = 25 * time.Millisecond
	longestPause = time.Second
)

// notYet is the error of work that is waiting for something.
type notYet struct{ error }

func (e notYet) Unwrap() error { return e.error }

func waitingFor(reason string) error { return notYet{errors.New(reason)} }

// final is an error that is not retried, whatever its cause.
type final struct{ error }

func (e final) Unwrap() error { return e.error }

func shouldRetry(err error) bool {
	_, waiting := errors.AsType[notYet](err)
	_, isFinal := errors.AsType[final](err)
	return waiting || !isFinal && kubeapi.IsTransient(err)
}

// inParallel does the work for every item, and returns an error or nil for each.
func inParallel[T any](items []T, work func(T) error) []error {
	errs := make([]error, len(items))
	var group errgroup.Group
	group.SetLimit(workers)
	for i, item := range items {
		group.Go(func() error {
			errs[i] = work(item)
			return nil
		})
	}
	_ = group.Wait() // The errors are in errs.
	return errs
}

// untilDone is inParallel with retries to the run's deadline. It works in
// rounds, so that items that wait keep no worker from the others.
func untilDone[T fmt.Stringer](ctx context.Context, r *run, items []T, work func(T) error) []error {
	errs := make([]error, len(items))
	pending := make([]int, len(items))
	for i := range pending {
		pending[i] = i
	}
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		inParallel(pending, func(i int) error {
			errs[i] = work(items[i])
			return nil
		})
		pending = slices.DeleteFunc(pending, func(i int) bool { return !shouldRetry(errs[i]) })
		if len(pending) == 0 {
			return errs
		}
		r.advance(0, "waiting for %s", items[pending[0]])
		if err := r.sleep(ctx, pause); err != nil {
			for _, i := range pending {
				errs[i] = fmt.Errorf("%w: %w", err, errs[i])
			}
			return errs
		}
	}
}

// sleep fails when the run is interrupted, or was already past its deadline.
func (r *run) sleep(ctx context.Context, pause time.Duration) error {
	left := time.Until(r.deadline)
	if left <= 0 {
		return fmt.Errorf("timed out after %s", r.set.Timeout)
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(min(pause, left)):
		return nil
	}
}
