package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/intent"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

const (
	lockSuffix   = ".lock"
	absentSuffix = ".absent"
	// seenSuffix is for what the Ansible connection keeps.
	seenSuffix = ".seen"
)

// A store is the state file, and the files beside it.
type store struct {
	path     string
	inMemory bool
	records

	writes, nanoseconds atomic.Int64
}

// Records are the claims, and the two files that hold them. The claims that
// something is absent are kept apart, since older releases would misread them.
type records struct {
	all             *state.File
	present, absent stateFile
}

// absences returns none once the state file has been removed or moved aside.
func (r *records) absences() *state.File {
	if r.absent.exists() && !r.present.exists() {
		return &state.File{}
	}
	return r.absent.entries
}

func newStore(path string, inMemory bool) *store {
	if s := preloaded.Load(); s != nil && s.path == path && !inMemory && preloaded.CompareAndSwap(s, nil) {
		return s
	}
	return &store{path: path, inMemory: inMemory, records: records{&state.File{}, stateFile{path: path}, stateFile{path: path + absentSuffix}}}
}

func (s *store) timeSince(start time.Time) { s.nanoseconds.Add(int64(time.Since(start))) }

func (s *store) load() (*state.File, error) {
	if s.inMemory {
		return s.all, nil
	}
	defer s.timeSince(time.Now())
	next := s.records
	presentChanged, err := next.present.load()
	if err != nil {
		return nil, err
	}
	absentChanged, err := next.absent.load()
	if err != nil {
		return nil, err
	}
	if presentChanged || absentChanged {
		joined := map[string]*state.Entry{}
		for entry := range next.absences().Under("/") {
			both := *entry
			if present := next.present.entries.Get(entry.Path); present != nil {
				both = *present
				both.Claims = slices.Concat(present.Claims, entry.Claims)
			}
			joined[entry.Path] = &both
		}
		next.all = next.present.entries.With(joined)
	}
	s.records = next
	return s.all, nil
}

// isStale reports whether the records have been written since they were loaded.
func (s *store) isStale() bool { return !s.inMemory && (s.present.isStale() || s.absent.isStale()) }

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

// stage saves originals, and writes out of sight each file that would differ.
func (s *store) stage(ctx context.Context, entries map[string]*state.Entry, originals map[string]*view.Content) (next records, err error) {
	next = s.records
	next.all = s.all.With(entries)
	if err := s.saveOriginals(ctx, originals); err != nil || s.inMemory {
		return next, err
	}
	defer s.timeSince(time.Now())
	presentParts, absentParts := map[string]*state.Entry{}, map[string]*state.Entry{}
	for path, entry := range entries {
		presentParts[path], absentParts[path] = intent.Split(entry)
		// An entry that was written by hand stays, and its digest covers what is absent.
		if was := s.present.entries.Get(path); was != nil && len(was.Claims) == 0 && presentParts[path] == nil && entry != nil && entry.SHA256 != "" {
			presentParts[path], absentParts[path] = &state.Entry{Path: path, Type: entry.Type, SHA256: entry.SHA256}, nil
			next.all = next.all.With(map[string]*state.Entry{path: presentParts[path]})
		}
	}
	present, absent := s.present.entries.With(presentParts), s.absences().With(absentParts)
	if absent != s.absent.entries {
		next.absent, err = s.absent.stage(ctx, absent, s.present.info)
		if !s.present.exists() { // the other files are there only beside the state file
			present = new(*present)
		}
	}
	if err == nil && present != s.present.entries {
		next.present, err = s.present.stage(ctx, present, s.present.info)
	}
	return next, err
}

// commit puts the staged files in place durably, or leaves the old ones.
func (s *store) commit(next records) (err error) {
	defer s.timeSince(time.Now())
	absentDiffers, presentDiffers := next.absent.entries != s.absent.entries, next.present.entries != s.present.entries
	if absentDiffers {
		err = next.absent.publish()
	}
	if err == nil && presentDiffers {
		err = next.present.publish()
	}
	if err == nil && (absentDiffers || presentDiffers) {
		err = fsys.SyncDir(filepath.Dir(s.path))
		s.writes.Add(1)
	}
	if err != nil {
		return errors.Join(err, s.present.putBack(), s.absent.putBack())
	}
	s.records = next
	return nil
}

// save records entries whose changes have been made.
func (s *store) save(ctx context.Context, entries map[string]*state.Entry) error {
	next, err := s.stage(ctx, entries, nil)
	if err != nil {
		return err
	}
	return s.commit(next)
}

// isOwn reports whether the state file is there, and this user's.
func (s *store) isOwn() bool {
	info, _ := fsys.Lstat(s.path)
	return info.Type == fsys.File && info.UID == os.Geteuid()
}
