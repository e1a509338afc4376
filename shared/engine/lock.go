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
func (e *Engine) LockStatus(context.Context) (lock.Status, error) { return e.lockStatus() }

func (e *Engine) lockStatus() (lock.Status, error) { return lockfile.Inspect(e.config.LockFile) }

// Lock implements Host.
func (e *Engine) Lock(ctx context.Context, command string) (*lock.Lease, error) {
	lease := &lock.Lease{Release: func() error { return nil }}
	err := e.whenUnlocked(ctx, func() error {
		if err := os.MkdirAll(filepath.Dir(e.config.LockFile), 0o755); err != nil {
			return fmt.Errorf("cannot create the lock %s (%w): %w", e.config.LockFile, option.Advice("set {state_file} or {lock_file}"), err)
		}
		return e.inLockDir(ctx, func() (err error) {
			if lease.Warnings, err = e.passLock(); err != nil {
				return err
			}
			e.queueMu.Lock()
			defer e.queueMu.Unlock()
			if status, _ := e.lockStatus(); status.Holder == nil || status.Holder.ID != e.lockID {
				held, err := lockfile.Create(e.config.LockFile, command)
				if err != nil {
					return err
				}
				e.lockID, lease.Release = held.ID, held.Release
			}
			lease.ID = e.lockID
			return nil
		})
	})
	// Doing without the state file includes doing without a lock that cannot be made beside it.
	if _, cannotWrite := errors.AsType[*os.PathError](err); cannotWrite && e.store.inMemory && e.config.LockFile == e.config.StateFile+lockSuffix {
		lease.Warnings, err = append(lease.Warnings, fmt.Sprintf("going on without the apply lock: %v", err)), nil
	}
	if err != nil {
		return nil, err
	}
	return lease, nil
}

// Obey fails as a write would while someone else holds the apply lock. It is
// for writers of things other than files.
func (e *Engine) Obey(ctx context.Context) (warnings []string, err error) {
	err = e.whenUnlocked(ctx, func() error {
		if status, err := e.lockStatus(); !status.Stale {
			return err
		}
		return e.inLockDir(ctx, func() (err error) {
			warnings, err = e.passLock()
			return err
		})
	})
	return warnings, err
}

func (e *Engine) inLockDir(ctx context.Context, run func() error) error {
	turn, err := queue.Wait(ctx, []string{filepath.Dir(e.config.LockFile)}, true, e.config.QueueTimeout)
	if err != nil {
		return err
	}
	defer turn.Release()
	return run()
}

// whenUnlocked tries again while the apply lock is held, until lock_timeout.
// It looks first, so as not to queue behind the holder's own work.
func (e *Engine) whenUnlocked(ctx context.Context, try func() error) error {
	deadline := time.Now().Add(e.config.LockTimeout)
	for {
		_, err := e.checkLock()
		if err == nil {
			err = try()
		}
		if !errors.Is(err, lock.ErrHeld) || !time.Now().Before(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(min(50*time.Millisecond, time.Until(deadline))):
		}
	}
}

func (e *Engine) checkLock() (lock.Status, error) {
	status, err := e.lockStatus()
	if err != nil {
		if e.store.inMemory && errors.Is(err, os.ErrPermission) {
			return status, nil // a lock beside a state file that this user does without
		}
		return status, fmt.Errorf("cannot check the apply lock: %w", err)
	}
	e.queueMu.Lock()
	defer e.queueMu.Unlock()
	if status.Holder != nil && status.Holder.ID == e.lockID {
		return status, nil
	}
	return status, status.Err()
}

// passLock is checkLock for a caller that holds a turn in the lock's directory,
// and so may clear a dead holder's file.
func (e *Engine) passLock() (warnings []string, err error) {
	fsys.Sweep(e.config.LockFile)
	status, err := e.checkLock()
	if err != nil || !status.Stale {
		return nil, err
	}
	warning := fmt.Sprintf("took over the lock %s from %v, which has died", status.Path, status.Holder)
	return []string{warning}, fsys.Remove(status.Path, fsys.File)
}
