package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/queue"
)

// An operation is one read-modify-write.
type operation struct {
	ctx context.Context
	// dirs are the directories that it expects to write in.
	dirs []string
	// run is called with the turn and e.mu held, and the state loaded.
	run      func(*queue.Turn) error
	warnings []string
	done     chan error
}

// errWiderTurn is returned by run, before it writes, when it has added to dirs.
var errWiderTurn = errors.New("the paths kept moving while they were being locked")

// look runs an operation that writes nothing, while no writer is at work.
func (e *Engine) look(ctx context.Context, dirs []string, run func() error) error {
	turn, err := queue.Wait(ctx, append(dirs, filepath.Dir(e.config.StateFile)), false, e.config.QueueTimeout)
	if err != nil {
		return err
	}
	defer turn.Release()
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := e.store.load(); err != nil {
		return err
	}
	return run()
}

// write runs an operation once the apply lock lets it, and returns when the
// state file is durable.
func (e *Engine) write(op *operation) error {
	const attempts = 4
	err := errWiderTurn
	for attempt := 0; attempt < attempts && errors.Is(err, errWiderTurn); attempt++ {
		err = e.whenUnlocked(op.ctx, func() error {
			op.done = make(chan error, 1)
			e.queueMu.Lock()
			if e.waiting = append(e.waiting, op); !e.draining {
				e.draining = true
				go e.drain()
			}
			if len(e.waiting) == fullGroup && len(e.full) == 0 {
				e.full <- struct{}{}
			}
			e.queueMu.Unlock()
			return <-op.done
		})
	}
	return err
}

// fullGroup is how many operations Terraform has under way by default. With
// that many waiting, no more will come.
const fullGroup = 10

// drain runs the waiting operations in groups. While they keep coming, it lets
// each group fill, so that the state file takes a small share of the time.
func (e *Engine) drain() {
	const pauseFactor, maxPause = 12, 100 * time.Millisecond
	for {
		e.queueMu.Lock()
		group := e.waiting
		e.waiting, e.draining = nil, len(group) > 0
		select {
		case <-e.full:
		default:
		}
		e.queueMu.Unlock()
		if len(group) == 0 {
			return
		}
		errs, stateTime := e.runGroup(group)
		e.queueMu.Lock()
		isBusy := len(group) > 1 || len(e.waiting) > 0
		e.queueMu.Unlock()
		for i, op := range group {
			op.done <- errs[i]
		}
		if isBusy {
			select {
			case <-e.full:
			case <-time.After(min(pauseFactor*stateTime, maxPause)):
			}
		}
	}
}

func (e *Engine) runGroup(group []*operation) (errs []error, stateTime time.Duration) {
	errs = make([]error, len(group))
	failAll := func(err error) {
		for i := range errs {
			errs[i] = errors.Join(errs[i], err)
		}
	}
	turn, warnings, err := e.takeTurn(group)
	if err != nil {
		failAll(err)
		return errs, 0
	}
	defer turn.Release()
	group[0].warnings = append(group[0].warnings, warnings...)

	e.mu.Lock()
	defer e.mu.Unlock()
	start := time.Now()
	if err := e.store.load(); err != nil {
		failAll(err)
		return errs, 0
	}
	stateTime = time.Since(start)
	for i, op := range group {
		if errs[i] = context.Cause(op.ctx); errs[i] == nil {
			errs[i] = op.run(turn)
		}
	}
	start = time.Now()
	written, err := e.store.save()
	if err != nil {
		failAll(err)
	}
	stateTime += time.Since(start)

	e.stats.Operations += len(group)
	e.stats.StateTime += stateTime
	if written {
		e.stats.StateWrites++
	}
	return errs, stateTime
}

// takeTurn locks all that the group needs, and then checks the apply lock.
func (e *Engine) takeTurn(group []*operation) (*queue.Turn, []string, error) {
	var dirs []string
	if !e.store.inMemory {
		// The directory is made before anything is planned, as it may be managed
		// too. If that fails, it matters only once there is something to record.
		dirs = append(dirs, filepath.Dir(e.config.StateFile))
		_ = os.MkdirAll(dirs[0], 0o755)
	}
	if info, _ := fsys.Lstat(filepath.Dir(e.config.LockFile)); info.Type == fsys.Dir {
		dirs = append(dirs, filepath.Dir(e.config.LockFile))
	}
	for _, op := range group {
		dirs = append(dirs, op.dirs...)
	}

	// The wait ends early only when nobody is left to wait for.
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	var left atomic.Int64
	left.Store(int64(len(group)))
	for _, op := range group {
		defer context.AfterFunc(op.ctx, func() {
			if left.Add(-1) == 0 {
				cancel(context.Cause(op.ctx))
			}
		})()
	}
	turn, err := queue.Wait(ctx, dirs, true, e.config.QueueTimeout)
	if err != nil {
		return nil, nil, err
	}
	warnings, err := e.passLock()
	if err != nil {
		turn.Release()
		return nil, nil, err
	}
	if !e.store.inMemory {
		fsys.Sweep(e.config.StateFile)
	}
	return turn, warnings, nil
}
