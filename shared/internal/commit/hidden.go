package commit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
)

// The hidden files beside a path that is being changed.
const (
	tempSuffix   = ".ensure-tmp"    // the new version
	undoSuffix   = ".ensure-undo"   // the old version
	rescueSuffix = ".ensure-old"    // the old version, while the path may be half written
	backupSuffix = ".ensure-backup" // the backup, until the change is made
	checkSuffix  = ".ensure-check"  // the directory in which new versions are validated
)

var suffixes = []string{tempSuffix, undoSuffix, backupSuffix, checkSuffix, rescueSuffix}

// TempName is where path's next version is written.
func TempName(path string) string { return fsys.Sibling(path, tempSuffix) }

// StageOwn writes at TempName the next version of one of ensure's own files. It
// gives it owner's owners, so that a run under sudo locks no user out of their records.
func StageOwn(ctx context.Context, path string, data []byte, owner fsys.Info) error {
	temp := fsys.NewFile{Path: TempName(path), Name: path, Perm: 0o600, Attrs: fsys.Private}
	if owner.Type == fsys.File && os.Geteuid() == 0 {
		temp.Attrs.UID, temp.Attrs.GID = owner.UID, owner.GID
	}
	_ = fsys.RemoveAll(temp.Path) // else the creation fails
	return temp.Create(ctx, bytes.NewReader(data))
}

// IsHidden reports whether path has the name of one of our hidden files.
func IsHidden(path string) bool { return slices.Contains(suffixes, filepath.Ext(path)) }

// HasLeftovers reports whether any hidden file stands beside path.
func HasLeftovers(path string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return fsys.Exists(fsys.Sibling(path, suffix)) })
}

// Sweep clears what a killed writer of path left with no record of its steps.
// The caller holds the directory's lock.
func Sweep(path string) (warning string) {
	info, _ := fsys.Lstat(path)
	s := Step{Path: Path(path), Before: info.Attrs}
	warning = s.rescue()
	_ = s.removeHidden() // what stays is named around
	return warning
}

// removeHidden spares a rescue copy, which may be the only whole version.
func (s Step) removeHidden() (err error) {
	for _, suffix := range suffixes {
		if suffix != rescueSuffix {
			err = errors.Join(err, removeOwn(s.hidden(suffix)))
		}
	}
	return err
}

// removeOwn never empties a directory that another user has put in our way.
func removeOwn(path string) error {
	info, _ := fsys.Lstat(path)
	if info.Type == fsys.Missing || info.Type == fsys.Dir && !isOwnDir(info) {
		return nil
	}
	return fsys.RemoveAll(path)
}

// markTorn gives the old version the name that says that path may be half written.
func (s Step) markTorn() (rescue string, err error) {
	rescue = s.hidden(rescueSuffix)
	if !fsys.Exists(rescue) {
		err = fsys.Rename(s.hidden(undoSuffix), rescue)
	}
	if err != nil {
		return "", err
	}
	return rescue, fsys.SyncDir(filepath.Dir(rescue))
}

func (s Step) putBackOverwritten() error {
	path := string(s.Path)
	rescue, err := s.markTorn()
	if err != nil {
		return err
	}
	now, _ := fsys.Lstat(path)
	ours, err := fsys.Digest(path)
	if saved, _ := fsys.Digest(rescue); err != nil || ours != saved || now.Attrs != s.Before {
		if err := fsys.Overwrite(path, rescue, s.Before); err != nil {
			return fmt.Errorf("%w; its old content is in %s", err, rescue)
		}
	}
	return fsys.Remove(rescue, fsys.File)
}

// rescue puts the old content back after an interrupted write in place. If the
// file may hold someone's later edit, the old content becomes a backup instead.
func (s Step) rescue() (warning string) {
	rescue := s.hidden(rescueSuffix)
	if info, _ := fsys.Lstat(rescue); info.Type != fsys.File || info.UID != os.Geteuid() {
		return ""
	}
	if s.isTorn() && s.putBackOverwritten() == nil {
		return fmt.Sprintf("a write in place of %s was interrupted; what the file held before it has been put back", s.Path)
	}
	if name := backupName(s.beside()); fsys.Rename(rescue, name) == nil {
		rescue = name
	}
	return fmt.Sprintf("a write in place of %s was interrupted; what the file held before it is in %s", s.Path, rescue)
}

// isTorn reports whether the file is the start of one version and the rest of the other.
func (s Step) isTorn() bool {
	now, nowErr := fsys.ReadFile(string(s.Path), view.MaxEditSize)
	old, oldErr := fsys.ReadFile(s.hidden(rescueSuffix), view.MaxEditSize)
	next, nextErr := fsys.ReadFile(s.hidden(tempSuffix), view.MaxEditSize)
	joins := func(start, rest []byte) bool {
		n := 0
		for n < min(len(now), len(start)) && now[n] == start[n] {
			n++
		}
		return bytes.Equal(now[n:], rest[min(n, len(rest)):])
	}
	return errors.Join(nowErr, oldErr, nextErr) == nil && (joins(next, old) || joins(old, next) || bytes.Equal(now, next) || bytes.Equal(now, old))
}
