// Package queue makes writers in one directory take turns, across processes and
// releases, and whichever state file they use.
//
// The kernel lock is flock on the directory, which is never renamed. A writer
// also holds a shared lock on every ancestor, so that one lock covers all that
// is below it, even directories that do not exist yet.
package queue

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
)

// maxDirs bounds the open descriptors. Past it, a common ancestor is locked.
const maxDirs = 128

// ErrBusy is returned by a try that would have to wait.
var ErrBusy = errors.New("the directories are in use")

// A Turn is the right to write in some directories. The zero value covers none.
type Turn struct {
	roots map[string]bool
	// held is by inode, since bind mounts give one directory two paths.
	held map[fsys.ID]heldDir
}

type heldDir struct {
	file      *os.File
	exclusive bool
}

// Try locks the resolved directories, in addition to those that it holds. After
// an error it holds none.
func (t *Turn) Try(dirs []string) error {
	t.roots = roots(slices.AppendSeq(slices.Clone(dirs), maps.Keys(t.roots)))
	busy, err := t.try()
	if busy != "" {
		err = ErrBusy
	}
	if err != nil {
		t.Release()
	}
	return err
}

// Wait locks the resolved directories. It holds nothing while it sleeps, so it
// cannot deadlock.
func (t *Turn) Wait(ctx context.Context, dirs []string, deadline time.Time) error {
	for {
		t.roots = roots(dirs)
		busy, err := t.try()
		if busy == "" && err == nil {
			return nil
		}
		exclusive := t.roots[busy]
		t.Release()
		if err != nil {
			return err
		}
		file, err := fsys.OpenDir(busy)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			err = Lock(ctx, file, exclusive, deadline)
		}
		if err != nil {
			return err
		}
		t.held = map[fsys.ID]heldDir{identity(busy): {file, exclusive}}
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

// withAncestors lists dirs and all above them, from the top down.
func withAncestors(dirs map[string]bool) []string {
	all := map[string]bool{}
	for dir := range dirs {
		for ; !all[dir]; dir = filepath.Dir(dir) {
			all[dir] = true
		}
	}
	return slices.Sorted(maps.Keys(all))
}

func identity(dir string) fsys.ID {
	info, _ := fsys.Lstat(dir)
	return info.ID
}

// try locks from the top down, and returns the directory that is in the way.
func (t *Turn) try() (busy string, err error) {
	if t.held == nil {
		t.held = map[fsys.ID]heldDir{}
	}
	for _, dir := range withAncestors(t.roots) {
		id, exclusive := identity(dir), t.roots[dir]
		held, isOpen := t.held[id]
		if isOpen && (held.exclusive || !exclusive) {
			continue
		}
		if !isOpen {
			held.file, err = fsys.OpenDir(dir)
		}
		switch {
		case errors.Is(err, fs.ErrPermission):
			err = nil
			continue
		case errors.Is(err, fs.ErrNotExist):
			return dir, nil
		case err != nil:
			return "", err
		}
		t.held[id] = heldDir{held.file, exclusive}
		switch err := TryLock(held.file, exclusive); {
		case errors.Is(err, unix.EWOULDBLOCK):
			return dir, nil
		case err != nil && exclusive:
			return "", err
		}
	}
	return "", nil
}

// Covers reports whether the turn holds all of dirs.
func (t *Turn) Covers(dirs []string) bool {
	return !slices.ContainsFunc(dirs, func(dir string) bool { return !covers(t.roots, dir) })
}

func covers(roots map[string]bool, dir string) bool {
	for !roots[dir] && dir != "/" {
		dir = filepath.Dir(dir)
	}
	return roots[dir]
}

// ReleaseAncestors keeps only the directories that are written in, until the next Try.
func (t *Turn) ReleaseAncestors() {
	for id, held := range t.held {
		if !held.exclusive {
			Unlock(held.file)
			delete(t.held, id)
		}
	}
}

// Release lets others in.
func (t *Turn) Release() {
	for _, held := range t.held {
		Unlock(held.file)
	}
	*t = Turn{}
}
