package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/lockfile"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/queue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/lock"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// LockStatus implements Host.
func (e *Engine) LockStatus(context.Context) (lock.Status, error) {
	status, err := lockfile.Inspect(e.config.LockFile)
	dirs := e.store.dirs()
	if recorded, err := newStore(e.store.path, e.store.inMemory).load(); err == nil {
		for entry := range recorded.Under("/") {
			dirs = append(dirs, filepath.Dir(entry.Path))
		}
	}
	status.Obstacle = queue.Obstacle(dirs)
	return status, err
}

// Lock implements Host.
func (e *Engine) Lock(ctx context.Context, command string) (*lock.Lease, error) {
	lease := &lock.Lease{Release: func() error { return nil }}
	deadline := time.Now().Add(e.config.LockTimeout)
	err := lock.ErrHeld
	for errors.Is(err, lock.ErrHeld) {
		warnings, waitErr := e.awaitUnlocked(ctx, deadline, true)
		if waitErr != nil {
			return nil, waitErr
		}
		lease.Warnings = append(lease.Warnings, warnings...)
		err = e.takeLock(ctx, command, lease)
	}
	// Doing without the state file includes doing without a lock that cannot be made beside it.
	if _, cannotWrite := errors.AsType[*os.PathError](err); cannotWrite && e.store.inMemory && e.config.LockFile == e.config.StateFile+lockSuffix {
		lease.Warnings, err = append(lease.Warnings, fmt.Sprintf("going on without the apply lock: %v", err)), nil
	}
	if err != nil {
		return nil, err
	}
	return lease, nil
}

// takeLock lets the write that is under way end first.
func (e *Engine) takeLock(ctx context.Context, command string, lease *lock.Lease) error {
	if err := os.MkdirAll(filepath.Dir(e.config.LockFile), 0o755); err != nil {
		return fmt.Errorf("cannot create the lock %s (%w): %w", e.config.LockFile, option.Advice("set {state_file} or {lock_file}"), err)
	}
	log, err := e.enter(ctx, true)
	if err != nil {
		return err
	}
	defer e.leave(log)
	status, err := e.checkLock()
	if err != nil {
		return err
	}
	if status.Locked && status.Holder != nil { // by a parent
		lease.ID = status.Holder.ID
		return nil
	}
	held, err := lockfile.Create(ctx, e.config.LockFile, e.lockTemp, command)
	if err != nil {
		return err
	}
	e.lockID.Store(&held.ID)
	lease.ID, lease.Release = held.ID, held.Release
	return nil
}

// Obey fails as a write would while someone else holds the apply lock. It is
// for writers of things other than files.
func (e *Engine) Obey(ctx context.Context) (warnings []string, err error) {
	return e.awaitUnlocked(ctx, time.Now().Add(e.config.LockTimeout), false)
}

// awaitUnlocked sleeps, until the deadline, while someone else holds the apply
// lock. It removes a dead holder's file, and waits to do so only if it must.
func (e *Engine) awaitUnlocked(ctx context.Context, deadline time.Time, mustClear bool) (warnings []string, err error) {
	start, patience := time.Now(), queue.NoticeAfter
	for {
		status, err := e.checkLock()
		if status.Stale {
			return e.clearStaleLock(ctx, mustClear)
		}
		if !errors.Is(err, lock.ErrHeld) || !time.Now().Before(deadline) {
			return nil, err
		}
		if patience == queue.NoticeAfter && time.Since(start) >= patience {
			queue.Announce(ctx, status.Cause())
			patience = 30 * time.Second // to notice a live holder's file being removed by hand
		}
		lockfile.Await(ctx, status, min(time.Until(deadline), patience))
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
}

func (e *Engine) checkLock() (lock.Status, error) {
	status, err := lockfile.Inspect(e.config.LockFile)
	switch {
	case e.store.inMemory && errors.Is(err, os.ErrPermission):
		return status, nil // a lock beside a state file that this user does without
	case err != nil:
		return status, fmt.Errorf("cannot check the apply lock: %w", err)
	case status.Holder != nil && status.Holder.ID == *e.lockID.Load():
		return status, nil
	}
	return status, status.Err()
}

// clearStaleLock holds the lock's directory, so that of two who find the holder
// dead, one cannot remove the other's new lock.
func (e *Engine) clearStaleLock(ctx context.Context, wait bool) (warnings []string, err error) {
	var turn queue.Turn
	defer turn.Release()
	dirs := []string{filepath.Dir(e.config.LockFile)}
	if wait {
		err = turn.Wait(ctx, dirs, time.Now().Add(e.config.QueueTimeout))
	} else if turn.Try(dirs) != nil {
		return nil, nil
	}
	status, _ := e.checkLock()
	if err != nil || !status.Stale {
		return nil, err
	}
	warning := fmt.Sprintf("took over the lock %s from %v, which has died", status.Path, status.Holder)
	return []string{warning}, fsys.Remove(status.Path, fsys.File)
}
