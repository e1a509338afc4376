package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

const maxStateSize = 1 << 30

// A stateFile is one file of entries, as it was last read or written.
type stateFile struct {
	path    string
	entries *state.File
	// raw is its bytes, if they are kept, and info how it stood.
	raw  []byte
	info fsys.Info
}

// load parses the file only if it differs. A missing one has no entries.
func (f *stateFile) load() (changed bool, err error) {
	if f.entries != nil && f.raw == nil && !f.isStale() {
		return false, nil
	}
	info, _ := fsys.Lstat(f.path)
	data, err := fsys.ReadFile(f.path, maxStateSize)
	entries := &state.File{}
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return false, fmt.Errorf("cannot read the state file: %w", err)
	case f.raw != nil && bytes.Equal(data, f.raw):
		entries = f.entries
	default:
		entries, err = state.Parse(data)
		if err != nil {
			return false, fmt.Errorf("cannot use the state file %s: %w", f.path, err)
		}
	}
	changed = entries != f.entries
	f.entries, f.raw, f.info = entries, data, info
	return changed, nil
}

func (f *stateFile) exists() bool { return f.info.Type != fsys.Missing }

func (f *stateFile) isStale() bool {
	now, _ := fsys.Lstat(f.path)
	return now != f.info
}

// stage writes the next version out of sight, and returns it.
func (f stateFile) stage(ctx context.Context, entries *state.File, owner fsys.Info) (stateFile, error) {
	entries.AppliedAt = time.Now()
	f.entries, f.raw = entries, entries.Bytes()
	return f, commit.StageOwn(ctx, f.path, f.raw, owner)
}

func (f *stateFile) removeTemp() { _ = fsys.RemoveAll(commit.TempName(f.path)) }

func (f *stateFile) publish() error {
	err := fsys.Rename(commit.TempName(f.path), f.path)
	f.info, _ = fsys.Lstat(f.path)
	return err
}

// putBack writes the file as it was loaded, if another version has been published.
func (f *stateFile) putBack() error {
	switch {
	case !f.isStale():
		return nil
	case !f.exists():
		return fsys.Remove(f.path, fsys.File)
	}
	if err := commit.StageOwn(context.Background(), f.path, f.raw, f.info); err != nil {
		return err
	}
	return f.publish()
}
