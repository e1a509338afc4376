package engine

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

const (
	lockSuffix      = ".lock"
	originalsSuffix = ".originals"
	maxStateSize    = 1 << 30
	// entryRoom is reserved for each entry that an operation may add.
	entryRoom = 512
)

// A store is the state file, and the originals beside it.
type store struct {
	path     string
	inMemory bool

	file *state.File
	// raw is what file was read from or written as. Nil means no file.
	raw     []byte
	dirty   bool
	pending *fsys.Pending
}

// load always reads the bytes, and parses them only if they differ.
func (s *store) load() error {
	var data []byte
	if !s.inMemory {
		var err error
		if data, err = fsys.ReadFile(s.path, maxStateSize); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot read the state file: %w", err)
		}
	}
	if s.file != nil && (data == nil) == (s.raw == nil) && bytes.Equal(data, s.raw) {
		return nil
	}
	file := &state.File{}
	if data != nil {
		var err error
		if file, err = state.Parse(data); err != nil {
			return fmt.Errorf("cannot use the state file %s: %w", s.path, err)
		}
	}
	s.file, s.raw = file, data
	return nil
}

func (s *store) originalsDir() string {
	if s.inMemory {
		return ""
	}
	return s.path + originalsSuffix
}

// prepare proves that the state file can be written, with room for more
// entries, and saves originals. It comes before any managed path changes.
func (s *store) prepare(entries int, originals map[string]*view.Content) (err error) {
	if s.inMemory {
		return nil
	}
	if s.pending == nil {
		if err = os.MkdirAll(filepath.Dir(s.path), 0o755); err == nil {
			s.pending, err = fsys.Begin(s.path, 0o600)
		}
	}
	if err == nil {
		err = s.pending.Reserve(int64(len(s.raw) + (entries+1)*entryRoom))
	}
	for name, content := range originals {
		if err == nil {
			err = s.saveOriginal(name, content)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write the state file %s, so nothing was changed (%w): %w", s.path, option.Advice("set {state_file}, or {record=false}"), err)
	}
	return nil
}

func (s *store) saveOriginal(name string, content *view.Content) error {
	if err := fsys.Mkdir(s.originalsDir(), 0o700); err == nil {
		if err := fsys.SyncDir(filepath.Dir(s.path)); err != nil {
			return err
		}
	} else if !errors.Is(err, fs.ErrExist) {
		return err
	}
	reader, err := content.Open()
	if err != nil {
		return err
	}
	defer reader.Close()
	return fsys.WriteFile(filepath.Join(s.originalsDir(), name), reader, fsys.Private, "")
}

func (s *store) update(entries map[string]*state.Entry) {
	s.dirty = s.file.Update(entries) || s.dirty
}

// save writes the file if it would differ, and reports whether it did.
func (s *store) save() (written bool, err error) {
	defer func() {
		s.pending.Discard()
		s.pending, s.dirty = nil, false
	}()
	if !s.dirty || s.inMemory {
		return false, nil
	}
	s.file.AppliedAt = time.Now()
	data := s.file.Bytes()
	if err = s.prepare(0, nil); err == nil {
		err = s.replace(data)
	}
	if err != nil {
		s.file = nil
		return false, err
	}
	s.raw = data
	s.dropOrphans()
	return true, nil
}

// replace keeps the file's owner, so that a run under sudo does not lock a
// user out of their own state.
func (s *store) replace(data []byte) error {
	attrs := fsys.Private
	if old, _ := fsys.Lstat(s.path); old.Type == fsys.File && os.Geteuid() == 0 {
		attrs.UID, attrs.GID = old.UID, old.GID
	}
	err := s.pending.Fill(bytes.NewReader(data), attrs, "")
	if err == nil {
		err = s.pending.Commit()
	}
	if err == nil {
		err = fsys.SyncDir(filepath.Dir(s.path))
	}
	if err != nil {
		return fmt.Errorf("the changes were made, but not recorded in the state file: %w", err)
	}
	return nil
}

// dropOrphans removes the originals that no claim refers to any more.
func (s *store) dropOrphans() {
	names, _ := fsys.Names(s.originalsDir())
	if len(names) == 0 {
		return
	}
	needed := map[string]bool{}
	for entry := range s.file.Under("/") {
		for _, claim := range entry.Claims {
			if claim.Origin != nil && claim.Origin.Saved != "" {
				needed[claim.Origin.Saved] = true
			}
		}
	}
	for _, name := range names {
		if !needed[name] {
			_ = fsys.Remove(filepath.Join(s.originalsDir(), name), fsys.File) // the next save tries again
		}
	}
}
