package fleet

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/crash"
)

// A Pace says how a task goes over the hosts.
type Pace struct {
	// Parallel is the most hosts that are worked on at once.
	Parallel int
	// MaxFailures, unless zero, is the number of failed hosts after which no other is started.
	MaxFailures int
	// HostTimeout, unless zero, bounds the task on each host.
	HostTimeout time.Duration
	// Progress is told, in turn, of each host that has ended. It may be nil.
	Progress func(done, failed, total int)
}

// A Task works on one host. Its status counts only if it returns no error, and
// is Failed if it has put the failure in its value.
type Task[T any] func(context.Context, Host) (T, Status, error)

// An Outcome is how a task ended on one host.
type Outcome[T any] struct {
	Host   string
	Status Status
	// Err says why the task failed or was skipped.
	Err   error
	Value T
}

// Run starts the hosts in order, and returns an outcome for each once all that
// were started have ended. The end of ctx skips those that were not.
func Run[T any](ctx context.Context, hosts []Host, pace Pace, task Task[T]) []Outcome[T] {
	outcomes := make([]Outcome[T], len(hosts))
	slots := make(chan struct{}, pace.Parallel)
	var (
		running      sync.WaitGroup
		mu           sync.Mutex
		done, failed int
	)
	reasonToStop := func() error {
		mu.Lock()
		defer mu.Unlock()
		if pace.MaxFailures > 0 && failed >= pace.MaxFailures {
			return fmt.Errorf("not started, as --max-failures %d was reached", pace.MaxFailures)
		}
		if ctx.Err() != nil {
			return fmt.Errorf("not started: %w", context.Cause(ctx))
		}
		return nil
	}
	count := func(hasFailed bool) {
		mu.Lock()
		defer mu.Unlock()
		done++
		if hasFailed {
			failed++
		}
		if pace.Progress != nil {
			pace.Progress(done, failed, len(hosts))
		}
	}
	for i, host := range hosts {
		slots <- struct{}{}
		if err := reasonToStop(); err != nil {
			outcomes[i] = Outcome[T]{Host: host.Name, Status: Skipped, Err: err}
			<-slots
			continue
		}
		running.Go(func() {
			value, status, err := runOne(ctx, host, pace.HostTimeout, task)
			if err != nil {
				status = statusOf(err)
			}
			outcomes[i] = Outcome[T]{host.Name, status, err, value}
			count(err != nil || status == Failed)
			<-slots
		})
	}
	running.Wait()
	return outcomes
}

func runOne[T any](ctx context.Context, host Host, timeout time.Duration, task Task[T]) (value T, status Status, err error) {
	defer crash.Recover(&err)
	if host.Err != nil {
		return value, Failed, host.Err
	}
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, fmt.Errorf("not done within --host-timeout %v", timeout))
		defer cancel()
	}
	return task(ctx, host)
}

// Statuses returns the status of each outcome.
func Statuses[T any](outcomes []Outcome[T]) []Status {
	statuses := make([]Status, len(outcomes))
	for i, outcome := range outcomes {
		statuses[i] = outcome.Status
	}
	return statuses
}
