package engine

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
)

const originalsSuffix = ".originals"

func (s *store) originalsDir() string {
	if s.inMemory {
		return ""
	}
	return s.path + originalsSuffix
}

// pendingDir holds a second link to each original that is not yet recorded. A
// release that knows no intent log would remove the first as an orphan.
func (s *store) pendingDir() string { return filepath.Join(s.originalsDir(), "pending") }

func (s *store) saveOriginals(ctx context.Context, originals map[string]*view.Content) error {
	if len(originals) == 0 {
		return nil
	}
	err := fsys.Mkdir(s.originalsDir(), 0o700)
	if err == nil {
		err = fsys.SyncDir(filepath.Dir(s.path))
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	_ = fsys.Mkdir(s.pendingDir(), 0o700)
	err = commit.Each(ctx, slices.Collect(maps.Keys(originals)), func(ctx context.Context, name string) error {
		content, err := originals[name].Open()
		if err != nil {
			return err
		}
		defer content.Close()
		saved := fsys.NewFile{Path: filepath.Join(s.originalsDir(), name), Perm: 0o600, Attrs: fsys.Private}
		if err := saved.Create(ctx, content); err != nil {
			return err
		}
		_ = fsys.HardLink(saved.Path, filepath.Join(s.pendingDir(), name))
		return nil
	})
	if err != nil {
		return err
	}
	return fsys.SyncDir(s.originalsDir())
}

// restoreOriginals brings back those of an interrupted run that have been removed.
func (s *store) restoreOriginals() error {
	names, _ := fsys.Names(s.pendingDir())
	for _, name := range names {
		err := fsys.HardLink(filepath.Join(s.pendingDir(), name), filepath.Join(s.originalsDir(), name))
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return fsys.SyncDir(s.originalsDir())
}

// tidy removes the staged state files, and the originals that no claim refers
// to. What it cannot remove, the next write tries again.
func (s *store) tidy() {
	s.present.removeTemp()
	s.absent.removeTemp()
	names, _ := fsys.Names(s.originalsDir())
	if len(names) == 0 {
		return
	}
	needed := map[string]bool{}
	for entry := range s.all.Under("/") {
		for _, claim := range entry.Claims {
			if claim.Origin != nil {
				needed[claim.Origin.Saved] = true
			}
		}
	}
	for _, name := range names {
		if !needed[name] {
			_ = fsys.RemoveAll(filepath.Join(s.originalsDir(), name))
		}
	}
}
