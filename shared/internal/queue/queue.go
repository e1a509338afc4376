// Package queue makes operations in one directory take turns, across processes
// and whichever state file they use.
//
// The kernel lock is flock on the directory, which is never renamed. A writer
// also holds a shared lock on every ancestor, so that one lock covers all that
// is below it, even directories that do not exist yet.
package queue

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// ErrTimeout is wrapped when a turn did not come in time.
var ErrTimeout error = option.Advice("{queue_timeout} has passed")

// maxDirs bounds the open descriptors. Past it, a common ancestor is locked.
const maxDirs = 128

// A Turn is a set of held locks.
type Turn struct {
	roots map[string]bool
	files []*os.File
}

// Wait locks the resolved directories: against all others if write is set, else
// against writers. It holds nothing while it waits, so it cannot deadlock.
func Wait(ctx context.Context, dirs []string, write bool, timeout time.Duration) (*Turn, error) {
	deadline := time.Now().Add(timeout)
	for pause := 200 * time.Microsecond; ; pause = min(2*pause, 20*time.Millisecond) {
		turn := &Turn{roots: roots(dirs)}
		busy, err := turn.try(write)
		if busy == "" && err == nil {
			return turn, nil
		}
		turn.Release()
		if err != nil {
			return nil, err
		}
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("%w: another process has held the kernel lock on %s for %v", ErrTimeout, busy, timeout)
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(pause/2 + rand.N(pause)):
		}
	}
}

// roots returns the nearest directories that can be opened, none inside another.
func roots(dirs []string) map[string]bool {
	found := map[string]bool{}
	dirs = slices.Compact(slices.Sorted(slices.Values(dirs)))
	if len(dirs) > maxDirs {
		common := dirs[0]
		for _, dir := range dirs {
			for !fsys.Within(dir, common) {
				common = filepath.Dir(common)
			}
		}
		dirs = []string{common}
	}
	for _, dir := range dirs {
		for ; dir != "/"; dir = filepath.Dir(dir) {
			if file, err := fsys.OpenDir(dir); err == nil {
				_ = file.Close()
				break
			}
		}
		found[dir] = true
	}
	maps.DeleteFunc(found, func(dir string, _ bool) bool { return dir != "/" && covers(found, filepath.Dir(dir)) })
	return found
}

// try locks from the top down, and returns the directory that is in the way.
func (t *Turn) try(write bool) (busy string, err error) {
	wanted := map[string]bool{}
	for dir := range t.roots {
		for ; !wanted[dir]; dir = filepath.Dir(dir) {
			wanted[dir] = true
		}
	}
	// Bind mounts give one directory two paths, which must share a descriptor.
	held := map[[2]uint64]*os.File{}
	for _, dir := range slices.Sorted(maps.Keys(wanted)) {
		exclusive := write && t.roots[dir]
		info, _ := fsys.Lstat(dir)
		file := held[[2]uint64{info.Dev, info.Inode}]
		if file != nil && !exclusive {
			continue
		}
		if file == nil {
			switch file, err = fsys.OpenDir(dir); {
			case errors.Is(err, fs.ErrPermission):
				continue
			case errors.Is(err, fs.ErrNotExist):
				return dir, nil
			case err != nil:
				return "", err
			}
			t.files, held[[2]uint64{info.Dev, info.Inode}] = append(t.files, file), file
		}
		how := unix.LOCK_SH
		if exclusive {
			how = unix.LOCK_EX
		}
		switch err := unix.Flock(int(file.Fd()), how|unix.LOCK_NB); {
		case errors.Is(err, unix.EWOULDBLOCK), errors.Is(err, unix.EINTR):
			return dir, nil
		case err != nil && exclusive:
			return "", fmt.Errorf("take the kernel lock on %s: %w", dir, err)
		}
	}
	return "", nil
}

// Covers reports whether the turn holds dir.
func (t *Turn) Covers(dir string) bool { return covers(t.roots, dir) }

func covers(roots map[string]bool, dir string) bool {
	for !roots[dir] && dir != "/" {
		dir = filepath.Dir(dir)
	}
	return roots[dir]
}

// Release lets others in.
func (t *Turn) Release() {
	for _, file := range slices.Backward(t.files) {
		// A child that is between fork and exec would keep the lock past Close.
		_ = unix.Flock(int(file.Fd()), unix.LOCK_UN)
		_ = file.Close()
	}
	t.files = nil
}
