package action

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/queue"
)

const (
	suffix  = ".actions"
	version = 1
	maxSize = 64 << 20
)

// A File holds the records, beside the state file.
type File struct {
	StateFile string
	// Unused is for an engine that records nothing.
	Unused bool
}

type layout struct {
	Version int       `json:"version"`
	Records []*Record `json:"records"`
}

// Path returns where the records are.
func (f File) Path() string { return f.StateFile + suffix }

// Owns reports whether path is the file, its next version, or one of its locks.
func (f File) Owns(path string) bool {
	return strings.HasPrefix(path, f.Path()) || filepath.Dir(path) == filepath.Dir(f.StateFile) && path == commit.TempName(f.Path())
}

// Load returns the records in the order of their labels. It needs no lock.
func (f File) Load() ([]*Record, error) {
	if f.Unused {
		return nil, nil
	}
	data, err := fsys.ReadFile(f.Path(), maxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the records of services and commands: %w", err)
	}
	var file layout
	err = json.Unmarshal(data, &file)
	switch {
	case file.Version > version:
		return nil, fmt.Errorf("%s was written by a newer release (version %d); upgrade ensure", f.Path(), file.Version)
	case err != nil || file.Version != version || slices.Contains(file.Records, nil):
		return nil, fmt.Errorf("%s is damaged; restore it, or move it aside, after which commands that watch or have triggers run again", f.Path())
	}
	return file.Records, nil
}

// Save replaces the file durably, and leaves out empty records. The caller holds
// the state file's lock.
func (f File) Save(ctx context.Context, records []*Record) error {
	records = slices.DeleteFunc(records, func(r *Record) bool { return len(r.Claims)+len(r.Seen)+len(r.Origin) == 0 })
	slices.SortFunc(records, func(a, b *Record) int { return strings.Compare(a.Label(), b.Label()) })
	data, _ := json.Marshal(layout{version, records}) // plain strings cannot fail
	owner, _ := fsys.Lstat(f.Path())
	if owner.Type != fsys.File {
		owner, _ = fsys.Lstat(f.StateFile)
	}
	if err := commit.StageOwn(ctx, f.Path(), append(data, '\n'), owner); err != nil {
		return err
	}
	if err := fsys.Rename(commit.TempName(f.Path()), f.Path()); err != nil {
		return err
	}
	return fsys.SyncDir(filepath.Dir(f.StateFile))
}

// Lock waits until no other run works on the record of this label. An unused
// file's lock is nil where it cannot be made.
func (f File) Lock(ctx context.Context, label string, deadline time.Time) (*os.File, error) {
	path := f.Path() + "." + digest.Of(label)[:16]
	if f.Unused && !fsys.Exists(filepath.Dir(path)) {
		return nil, nil
	}
	var unwritable error
	lock, err := queue.LockFile(ctx, func() (file *os.File) {
		file, unwritable = fsys.OpenLog(path)
		return file
	}, true, deadline)
	switch {
	case err != nil:
		return nil, fmt.Errorf("another run of it has not ended: %w", err)
	case unwritable != nil && !f.Unused:
		return nil, fmt.Errorf("cannot write beside the state file, so nothing was done: %w", unwritable)
	}
	return lock, nil
}

// Unlock gives up what Lock returned, for the children that inherited it too.
func Unlock(lock *os.File) {
	if lock != nil {
		_ = fsys.Remove(lock.Name(), fsys.File)
		queue.Unlock(lock)
	}
}
