// Package commit carries out a plan's changes.
//
// All that is likely to fail comes first, out of sight: new files are written
// beside their targets, synced and validated. A failure there changes nothing.
// Only then are they renamed into place.
package commit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
)

// A Change takes one node from Before to After.
type Change struct {
	*view.Node
	// Validate holds the command lines that must accept a new version.
	Validate                   []string
	Backup, InPlace, Sensitive bool
	// Perm and Asked are for a new path: what it is created with, and what is
	// then set exactly. The kernel chooses the rest.
	Perm  int
	Asked fsys.Attrs

	// Done, BackupPath and Warning are the outcome.
	Done       bool
	BackupPath string
	Warning    string

	pending *fsys.Pending
}

// workers lets fsyncs overlap, so that the file system can join them.
const workers = 16

// Run makes the changes, which come parents first. Progress may be nil. After
// an error, Done tells which were made.
func Run(ctx context.Context, changes []*Change, progress func(done, total int)) error {
	defer func() {
		for _, c := range changes {
			c.pending.Discard()
		}
	}()
	opened, err := openDirs(changes)
	if err == nil {
		err = stageAll(ctx, changes, progress)
	}
	// A change of attributes alone can be taken back, so it goes before the renames.
	for _, c := range changes {
		if err == nil && c.After.Type != fsys.Dir && !c.Rewritten() {
			opened, err = append(opened, c), c.setAttrs(c.attrs())
		}
	}
	if err != nil {
		for _, c := range changes {
			c.pending.Discard()
		}
		return errors.Join(err, rollBack(opened))
	}
	return errors.Join(finishAll(changes), syncDirs(changes))
}

// openDirs creates directories and sets their attributes before anything goes
// into them, so that new files inherit from them. The owner keeps its access
// until the end.
func openDirs(changes []*Change) (opened []*Change, err error) {
	for _, c := range changes {
		if c.After.Type != fsys.Dir {
			continue
		}
		if !c.Before.Exists() {
			if err := fsys.Mkdir(c.Path, c.creationPerm()|0o700); err != nil && !isOwnDir(c.Path) {
				return opened, err
			}
		}
		opened = append(opened, c)
		attrs := c.attrs()
		if attrs.Mode != fsys.Leave {
			attrs.Mode |= 0o700
		}
		if err := c.setAttrs(attrs); err != nil {
			return opened, err
		}
	}
	return opened, nil
}

// isOwnDir forgives a directory that appeared since the plan: another ensure
// makes the one for its state file before it can lock anything there.
func isOwnDir(path string) bool {
	info, _ := fsys.Lstat(path)
	return info.Type == fsys.Dir && info.UID == os.Geteuid()
}

func rollBack(opened []*Change) (err error) {
	for _, c := range slices.Backward(opened) {
		if !c.Before.Exists() {
			err = errors.Join(err, fsys.Remove(c.Path, fsys.Dir))
		} else if now, _ := fsys.Lstat(c.Path); now.Attrs != c.Before.Attrs {
			err = errors.Join(err, fsys.SetAttrs(c.Path, c.Before.Type, c.Before.Attrs))
		}
	}
	return err
}

func stageAll(ctx context.Context, changes []*Change, progress func(done, total int)) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	var mu sync.Mutex
	done := 0
	for _, c := range changes {
		group.Go(func() error {
			err := context.Cause(ctx)
			if err == nil && c.After.Type == fsys.File && c.Rewritten() {
				err = c.stage(ctx)
			}
			if progress != nil {
				mu.Lock()
				defer mu.Unlock()
				done++
				progress(done, len(changes))
			}
			return err
		})
	}
	return group.Wait()
}

// finishAll goes children first, so that a directory is empty when it is
// removed, and closed only when it is full. After a failure it still gives the
// directories their modes.
func finishAll(changes []*Change) (err error) {
	for _, c := range slices.Backward(changes) {
		if c.After.Type != fsys.Dir && !c.Rewritten() {
			c.Done = true
		} else if err == nil || c.After.Type == fsys.Dir {
			failure := c.finish()
			c.Done, err = failure == nil, errors.Join(err, failure)
		}
	}
	return err
}

func (c *Change) finish() error {
	if c.Before.Type == fsys.File && c.Rewritten() {
		if now, err := fsys.Lstat(c.Path); err != nil || now != c.Info {
			return errors.Join(err, fmt.Errorf("%s was changed after it was read, by another program, and is left as it is; run again", c.Path))
		}
		if err := c.backUp(); err != nil {
			return err
		}
	}
	switch {
	case !c.After.Exists():
		return fsys.Remove(c.Path, c.Before.Type)
	case c.After.Type == fsys.Link && c.Rewritten():
		return fsys.Symlink(c.Path, c.After.Content.String(), c.attrs())
	case c.pending != nil:
		return c.install()
	}
	return c.setAttrs(c.attrs())
}

// attrs returns what is to be set exactly.
func (c *Change) attrs() fsys.Attrs {
	if c.Before.Exists() {
		return c.After.Attrs
	}
	return c.Asked
}

func (c *Change) setAttrs(attrs fsys.Attrs) error {
	if attrs == (fsys.Attrs{Mode: fsys.Leave, UID: fsys.Leave, GID: fsys.Leave}) {
		return nil
	}
	return fsys.SetAttrs(c.Path, c.After.Type, attrs)
}

// creationPerm admits only the creator where the mode will be set afterwards.
func (c *Change) creationPerm() int {
	if c.attrs().Mode != fsys.Leave {
		return 0o600
	}
	return c.Perm
}

func syncDirs(changes []*Change) error {
	dirs := map[string]bool{}
	for _, c := range changes {
		if c.Done && c.Rewritten() {
			dirs[filepath.Dir(c.Path)] = true
		}
	}
	var group errgroup.Group
	group.SetLimit(workers)
	for dir := range dirs {
		group.Go(func() error { return fsys.SyncDir(dir) })
	}
	return group.Wait()
}
