// Package commit carries out a plan's changes, all or none.
//
// Stage does all that is likely to fail, out of sight: new files are written
// beside their targets, synced and validated. Publish renames them into place,
// and keeps what they displace under hidden names. Until Settle drops those,
// PutBack can restore everything.
package commit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/ensure-suite/terraform-provider-ensure/shared/crash"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
)

// A Change takes one node from Before to After.
type Change struct {
	*view.Node
	// Validate holds the command lines that must accept a new version.
	Validate []string
	// Extension is that of the symlink through which it was named, if it was.
	Extension                  string
	Backup, InPlace, Sensitive bool
	// Perm and Asked are for a new path: what it is created with, and what is
	// then set exactly. The kernel chooses the rest.
	Perm  int
	Asked fsys.Attrs

	// Done, BackupPath and Warning are the outcome.
	Done       bool
	BackupPath string
	Warning    string

	step Step
	// staged describes the new version, once it is written.
	staged fsys.Info
}

// A Batch is changes that are made together, parents first.
type Batch []*Change

// Dirs returns the directories whose locks cover the batch.
func (b Batch) Dirs() (dirs []string) {
	for _, c := range b {
		if c.Before.Type == fsys.Dir && c.After.Exists() {
			dirs = append(dirs, c.Path)
		} else {
			dirs = append(dirs, filepath.Dir(c.Path))
		}
	}
	return dirs
}

// Verify fails if a path that is to change is not as the plan read it.
func (b Batch) Verify() error {
	for _, c := range b {
		now, err := fsys.Lstat(c.Path)
		if err != nil {
			return err
		}
		asRead := now == c.Info
		switch {
		case c.After.Type == fsys.Dir && !c.Before.Exists():
			asRead = asRead || isOwnDir(now)
		case c.Before.Type == fsys.Dir || !c.Rewritten():
			asRead = now.Type == c.Info.Type && now.Inode == c.Info.Inode
		}
		if !asRead {
			return c.overtaken()
		}
		if c.staged.Type == fsys.Missing {
			continue
		}
		if staged, _ := fsys.Lstat(c.step.hidden(tempSuffix)); !staged.SameFile(c.staged) {
			return c.overtaken()
		}
	}
	return nil
}

func (c *Change) overtaken() error {
	return fmt.Errorf("%s was changed after it was read, by another program, and is left as it is; run again", c.Path)
}

// Prepare chooses how each change will be made, and returns the steps.
func (b Batch) Prepare() (steps []Step, err error) {
	for _, c := range b {
		if err := c.chooseStep(); err != nil {
			return nil, err
		}
		steps = append(steps, c.step)
	}
	return steps, nil
}

// Stage writes and validates the new versions. Progress may be nil.
func (b Batch) Stage(ctx context.Context, progress func(done, total int)) error {
	for _, c := range b {
		if err := c.stageDir(); err != nil {
			return err
		}
	}
	var mu sync.Mutex
	done := 0
	err := Each(ctx, b, func(ctx context.Context, c *Change) error {
		err := c.stage(ctx)
		if progress != nil {
			mu.Lock()
			defer mu.Unlock()
			done++
			progress(done, len(b))
		}
		return err
	})
	if err != nil {
		return err
	}
	return b.validate(ctx)
}

// Publish makes the staged changes, durably. It goes children first, so that a
// directory is seen to be empty before it is removed.
func (b Batch) Publish() error {
	dirs, going := map[string]bool{}, map[string]bool{}
	for _, c := range slices.Backward(b) {
		if err := c.publish(going); err != nil {
			return err
		}
		if c.Rewritten() && !going[c.Path] {
			dirs[filepath.Dir(c.Path)] = true
		}
	}
	maps.DeleteFunc(dirs, func(dir string, _ bool) bool { return going[dir] })
	return syncDirs(dirs)
}

func syncDirs(dirs map[string]bool) error {
	return Each(context.Background(), slices.Collect(maps.Keys(dirs)), func(_ context.Context, dir string) error { return fsys.SyncDir(dir) })
}

// PutBack reverses, durably, what Publish has done. Done stays set where that fails.
func (b Batch) PutBack() (err error) {
	for _, c := range b {
		if !c.Done {
			continue
		}
		if failure := c.putBack(); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s could not be put back: %w", c.Path, failure))
			continue
		}
		c.Done, c.BackupPath = false, ""
		err = errors.Join(err, fsys.SyncDir(filepath.Dir(c.Path)))
	}
	return err
}

// Settle ends a prepared batch, whatever became of it. It leaves each path as
// Done says, with no hidden file beside it.
func (b Batch) Settle() (err error) {
	dirs := map[string]bool{}
	for _, c := range slices.Backward(b) {
		err = errors.Join(err, c.step.settle(c.Done))
		if c.Done && c.step.Type == fsys.Dir && c.step.Action == remove {
			dirs[filepath.Dir(c.Path)] = true
		}
	}
	return errors.Join(err, syncDirs(dirs))
}

// Each works on items side by side, so that the file system can join their
// syncs. It stops at the first error, and a panic is one.
func Each[T any](ctx context.Context, items []T, work func(context.Context, T) error) error {
	const workers = 16
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for _, item := range items {
		group.Go(func() (err error) {
			defer crash.Recover(&err)
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			return work(ctx, item)
		})
	}
	return group.Wait()
}
