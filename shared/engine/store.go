package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

const (
	lockSuffix   = ".lock"
	maxStateSize = 1 << 30
)

// A store is the state file, and the originals beside it.
type store struct {
	path     string
	inMemory bool

	file *state.File
	// raw is what file was read from or written as, and info how it stood then.
	// Nil means no file.
	raw  []byte
	info fsys.Info

	writes, nanoseconds atomic.Int64
}

func (s *store) timeSince(start time.Time) { s.nanoseconds.Add(int64(time.Since(start))) }

// load always reads the bytes, and parses them only if they differ.
func (s *store) load() (file *state.File, err error) {
	defer s.timeSince(time.Now())
	var data []byte
	if !s.inMemory {
		s.info, _ = fsys.Lstat(s.path)
		data, err = fsys.ReadFile(s.path, maxStateSize)
	}
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("cannot read the state file: %w", err)
	case s.file != nil && (s.inMemory || data != nil && s.raw != nil && bytes.Equal(data, s.raw)):
		return s.file, nil
	case data == nil:
		file = &state.File{}
	default:
		if file, err = state.Parse(data); err != nil {
			return nil, fmt.Errorf("cannot use the state file %s: %w", s.path, err)
		}
	}
	s.file, s.raw = file, data
	return file, nil
}

// isStale reports whether the file has been written since it was loaded.
func (s *store) isStale() bool {
	now, _ := fsys.Lstat(s.path)
	return !s.inMemory && now != s.info
}

// dirs returns the directory whose lock covers the store, if it has one.
func (s *store) dirs() []string {
	if s.inMemory {
		return nil
	}
	return []string{filepath.Dir(s.path)}
}

func (s *store) unwritable(err error) error {
	return fmt.Errorf("cannot write the state file %s, so nothing was changed (%w): %w", s.path, option.Advice("set {state_file}, or {record=false}"), err)
}

// A stagedState is the next state file. Data is nil if there is none to rename.
type stagedState struct {
	file *state.File
	data []byte
}

// stage saves originals, and writes the next state file out of sight.
func (s *store) stage(ctx context.Context, file *state.File, entries map[string]*state.Entry, originals map[string]*view.Content) (*stagedState, error) {
	if err := s.saveOriginals(ctx, originals); err != nil {
		return nil, err
	}
	defer s.timeSince(time.Now())
	next := &stagedState{file: file.With(entries)}
	if next.file == file || s.inMemory {
		return next, nil
	}
	next.file.AppliedAt = time.Now()
	next.data = next.file.Bytes()
	return next, s.writeTemp(ctx, next.data)
}

// writeTemp keeps the file's owner, so that a run under sudo does not lock a
// user out of their own state.
func (s *store) writeTemp(ctx context.Context, data []byte) error {
	temp := fsys.NewFile{Path: commit.TempName(s.path), Name: s.path, Perm: 0o600, Attrs: fsys.Private}
	if s.info.Type == fsys.File && os.Geteuid() == 0 {
		temp.Attrs.UID, temp.Attrs.GID = s.info.UID, s.info.GID
	}
	s.removeTemp()
	return temp.Create(ctx, bytes.NewReader(data))
}

func (s *store) removeTemp() { _ = fsys.RemoveAll(commit.TempName(s.path)) }

// commit puts the staged file in place durably, or leaves the old one.
func (s *store) commit(next *stagedState) error {
	defer s.timeSince(time.Now())
	if next.data != nil {
		if err := fsys.Rename(commit.TempName(s.path), s.path); err != nil {
			return err
		}
		if err := fsys.SyncDir(filepath.Dir(s.path)); err != nil {
			return errors.Join(err, s.putBack())
		}
		s.raw = next.data
		s.info, _ = fsys.Lstat(s.path)
		s.writes.Add(1)
	}
	s.file = next.file
	return nil
}

func (s *store) putBack() error {
	if s.raw == nil {
		return fsys.Remove(s.path, fsys.File)
	}
	if err := s.writeTemp(context.Background(), s.raw); err != nil {
		return err
	}
	return fsys.Rename(commit.TempName(s.path), s.path)
}

// save records entries whose changes have been made.
func (s *store) save(ctx context.Context, entries map[string]*state.Entry) error {
	next, err := s.stage(ctx, s.file, entries, nil)
	if err != nil {
		return err
	}
	return s.commit(next)
}
