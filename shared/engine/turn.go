package engine

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/intent"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/queue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/lock"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// enter waits for the use of the state file, first behind this engine's other
// operations and then behind other processes.
func (e *Engine) enter(ctx context.Context, writing bool) (log *intent.Log, err error) {
	select {
	case e.busy <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if e.store.inMemory {
		return &intent.Log{}, nil
	}
	log, err = intent.Open(ctx, e.store.path, writing, time.Now().Add(e.config.QueueTimeout))
	if err != nil {
		<-e.busy
		return nil, err
	}
	return log, nil
}

func (e *Engine) leave(log *intent.Log) {
	log.Close()
	<-e.busy
}

// lock takes the directories that an earlier try found busy, and then the state
// file. Nobody waits for a directory while holding the state file, so a foreign
// lock holds up only the writes that it covers.
func (w *write) lock(ctx context.Context) error {
	for {
		warnings, err := w.awaitUnlocked(ctx, w.lockDeadline, false)
		w.warn(warnings...)
		if err != nil {
			return err
		}
		if err := w.turn.Wait(w.announcing(ctx), w.dirs, time.Now().Add(w.config.QueueTimeout)); err != nil {
			return err
		}
		w.log, err = w.enter(ctx, true)
		if err != nil {
			return err
		}
		_ = fsys.RemoveAll(w.lockTemp) // which a killed run may have left
		if _, err := w.checkLock(); !errors.Is(err, lock.ErrHeld) {
			return errors.Join(err, context.Cause(ctx))
		}
		w.unlock()
	}
}

// announcing makes a wait a warning, for a front that cannot speak meanwhile.
func (o *operation) announcing(ctx context.Context) context.Context {
	if queue.Notice(ctx) != nil {
		return ctx
	}
	return queue.WithNotice(ctx, func(cause string) { o.warn("this had to wait while " + cause) })
}

func (w *write) unlock() {
	w.turn.Release()
	if w.log != nil {
		w.leave(w.log)
		w.log = nil
	}
}

// lockDirs takes the directories that the plan writes in, if they are free and
// nothing has changed since it was made. Else the next try waits for them first.
func (w *write) lockDirs() error {
	littered := w.littered()
	if w.isNoOp() && littered == nil {
		return nil
	}
	dirs := append(w.batch.Dirs(), w.store.dirs()...)
	for _, path := range littered {
		dirs = append(dirs, filepath.Dir(path))
	}
	w.dirs = append(w.dirs, dirs...)

	err := w.unrecovered
	if err == nil && !w.turn.Covers(dirs) {
		err = w.turn.Try(dirs)
		if err == nil && (w.store.isStale() || w.batch.Verify() != nil) {
			return errAgain
		}
	}
	switch {
	case err != nil && w.isNoOp():
		return nil
	case errors.Is(err, queue.ErrBusy):
		return errAgain
	case err != nil || littered == nil:
		return err
	}
	for _, path := range littered {
		if warning := commit.Sweep(path); warning != "" {
			w.warn(warning)
		}
	}
	w.swept = true
	return errAgain
}

// littered returns the plan's paths that have hidden files which no log knows:
// those of a killed run with another state file, or of another release.
func (w *write) littered() (paths []string) {
	if w.swept {
		return nil
	}
	for _, path := range []string{w.store.present.path, w.store.absent.path} {
		if !w.store.inMemory && commit.HasLeftovers(path) {
			paths = append(paths, path)
		}
	}
	for path, entry := range w.plan.Entries {
		if (entry == nil || entry.Type != state.TypeDir) && commit.HasLeftovers(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// isSlow reports whether staging may take long enough that other programs
// should not find the directories above the batch locked meanwhile.
func isSlow(batch commit.Batch) bool {
	const quickBytes, quickChanges = 16 << 20, 100
	var size int64
	for _, c := range batch {
		if c.Rewritten() && c.After.Content != nil {
			size += c.After.Content.Size
		}
	}
	return size > quickBytes || len(batch) > quickChanges || slices.ContainsFunc(batch, (*commit.Change).Validates)
}
