package manifest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/kubeapi"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

const (
	workers      = 16
	firstPause   = 25 * time.Millisecond
	longestPause = time.Second
)

// A run is one plan, apply or delete of a set.
type run struct {
	*Cluster
	set    Set
	dryRun bool
	// lenient is Request.Tentative.
	lenient  bool
	deadline time.Time
	mapper   *kubeapi.Mapper
	record   *record
	// former is the record of Set.RenamedFrom, or nil.
	former *record
	// members is what the record should hold by now.
	members map[ID]member
	steps   []*step
	results []Result
	// pruned means that no member that left the manifest is still to be deleted.
	pruned bool

	mu       sync.Mutex
	warnings []string
	progress Progress
}

func (c *Cluster) start(ctx context.Context, set Set, dryRun bool) (*run, error) {
	if err := errors.Join(set.Validate(), checkObjects(set.Objects)); err != nil {
		return nil, err
	}
	set.Timeout = cmp.Or(set.Timeout, DefaultTimeout)
	r := &run{
		Cluster: c, set: set, dryRun: dryRun,
		deadline: time.Now().Add(set.Timeout), mapper: c.client.NewMapper(), members: map[ID]member{},
	}
	var err error
	if r.record, err = c.loadRecord(ctx, set.SetID); err != nil {
		return nil, err
	}
	if from := set.RenamedFrom; from != nil && from.Record() != set.Record() {
		if r.former, err = c.loadRecord(ctx, *from); err != nil {
			return nil, err
		}
		if set.CreateOnly && len(r.former.members) > 0 {
			return nil, option.Advice("{create_only} changes no object, so it cannot move the members of a set to a new name or namespace")
		}
		maps.Copy(r.members, r.former.members)
	}
	maps.Copy(r.members, r.record.members)
	return r, nil
}

func (r *run) report() Report {
	slices.Sort(r.warnings)
	return Report{Results: r.results, Warnings: slices.Compact(r.warnings)}
}

func (r *run) warn(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

// assumes reports whether the run may go on without something that is missing, and warns if so.
func (r *run) assumes(missing string) bool {
	if r.lenient {
		r.warn("%s does not exist; an earlier step has to create it", missing)
	}
	return r.lenient
}

// advance counts finished objects and reports the latest activity.
func (r *run) advance(finished int, format string, args ...any) {
	if r.set.Progress == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.progress.Done += finished
	r.progress.Activity = fmt.Sprintf(format, args...)
	r.set.Progress(r.progress)
}

// notYet is the error of work that is waiting for something.
type notYet string

func (e notYet) Error() string { return string(e) }

// final is an error that is not retried, whatever its cause.
type final struct{ error }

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

// serverWarnings passes the server's warnings to the function in the request's context.
type serverWarnings struct{}

func (serverWarnings) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	if warn, ok := ctx.Value(serverWarnings{}).(func(string)); ok {
		warn(text)
	}
}
