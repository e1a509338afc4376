package commit

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
)

// The values of Step.Action.
const (
	create    = "create"
	replace   = "replace"
	overwrite = "overwrite"
	remove    = "remove"
	setAttrs  = "set_attrs"
)

// A Step is all that must be known of a change to tell later, from the disk
// alone, whether it was made, and to clear up after it.
type Step struct {
	Path   Path      `json:"path"`
	Action string    `json:"action"`
	Type   fsys.Type `json:"type"`
	// Inode is that of the old version, and Digest too for a write in place.
	Inode  uint64     `json:"inode,omitempty"`
	Digest string     `json:"digest,omitempty"`
	Before fsys.Attrs `json:"before,omitzero"`
	After  fsys.Attrs `json:"after,omitzero"`
	// Beside is the path after which the hidden files are named, if not Path.
	Beside Path `json:"beside,omitempty"`
	Backup Path `json:"backup,omitempty"`
}

// A Path survives JSON even if it is not UTF-8.
type Path string

// MarshalText escapes as a Go string does.
func (p Path) MarshalText() ([]byte, error) {
	quoted := strconv.Quote(string(p))
	return []byte(quoted[1 : len(quoted)-1]), nil
}

// UnmarshalText reads what MarshalText wrote.
func (p *Path) UnmarshalText(text []byte) error {
	path, err := strconv.Unquote(`"` + string(text) + `"`)
	*p = Path(path)
	return err
}

func (s Step) beside() string { return string(cmp.Or(s.Beside, s.Path)) }

func (s Step) hidden(suffix string) string { return fsys.Sibling(s.beside(), suffix) }

func (s Step) openAttrs() fsys.Attrs {
	if s.After.Mode != fsys.Leave {
		s.After.Mode |= 0o700
	}
	return s.After
}

// made reports whether an interrupted run, which had staged everything, made
// the change.
func (s Step) made() bool {
	now, err := fsys.Lstat(string(s.Path))
	switch {
	case err != nil:
		return false
	case s.Type == fsys.Dir && s.Action == setAttrs:
		return now.Attrs == s.After || now.Attrs == s.openAttrs()
	case s.Type == fsys.Dir:
		return (now.Type == fsys.Dir) != (s.Action == remove)
	case s.Action == setAttrs:
		return now.Attrs == s.After
	case s.Action == overwrite:
		sum, _ := fsys.Digest(string(s.Path))
		return sum != s.Digest && !fsys.Exists(s.hidden(rescueSuffix))
	case s.Action == remove:
		return now.Inode != s.Inode
	}
	return now.Inode != s.Inode && !fsys.Exists(s.hidden(tempSuffix))
}

// Unmade returns the paths that an interrupted run did not change. A directory
// that was to be closed to its owner counts only once all in it is changed, or no
// later run could finish.
func Unmade(steps []Step) map[string]bool {
	unmade, unfinished := map[string]bool{}, map[string]bool{}
	for _, s := range slices.Backward(steps) {
		path := string(s.Path)
		if !s.made() || unfinished[path] && s.After != s.openAttrs() {
			unmade[path] = true
		}
		if unmade[path] || unfinished[path] {
			unfinished[filepath.Dir(path)] = true
		}
	}
	return unmade
}

// Recover settles the steps of an interrupted run, and returns the paths that
// it did not change. It makes no change that the run had not begun. It does what
// it can: a path that is out of reach must not stop every later run.
func Recover(steps []Step, staged bool) (unmade map[string]bool, warnings []string) {
	unmade = Unmade(steps)
	for _, s := range slices.Backward(steps) {
		path := string(s.Path)
		if warning := s.rescue(); warning != "" {
			warnings = append(warnings, warning)
		}
		// A directory is removed last of all, by settle, and only if it is empty.
		removesDir := staged && s.Type == fsys.Dir && s.Action == remove
		err := s.settle(staged && !unmade[path] || removesDir)
		switch {
		case removesDir && err == nil:
			delete(unmade, path)
		case !removesDir && err != nil:
			warnings = append(warnings, "cannot clear up after an interrupted run: "+err.Error())
		}
	}
	return unmade, warnings
}

func (s Step) settle(made bool) (err error) {
	if s.Type == fsys.Dir {
		return s.settleDir(made)
	}
	switch {
	case s.Action == setAttrs || s.Action == "":
		return nil
	case s.Backup != "" && !made:
		err = removeOwn(string(s.Backup))
	case s.Backup != "" && fsys.Exists(s.hidden(backupSuffix)):
		if err := s.publishBackup(); err != nil {
			return err
		}
	}
	return errors.Join(err, s.removeHidden())
}

func (s Step) publishBackup() error { return fsys.Rename(s.hidden(backupSuffix), string(s.Backup)) }

func (s Step) settleDir(made bool) error {
	path := string(s.Path)
	now, err := fsys.Lstat(path)
	switch {
	case now.Type != fsys.Dir || s.Action != create && now.Inode != s.Inode:
	case s.Action == remove && made:
		err = fsys.Remove(path, fsys.Dir)
	case s.Action == create && !made:
		err = fsys.Remove(path, fsys.Dir)
		if errors.Is(err, syscall.ENOTEMPTY) || errors.Is(err, fs.ErrExist) {
			return nil // someone has begun to use it
		}
	case made && s.After != s.openAttrs():
		err = fsys.SetAttrs(path, fsys.Dir, s.After)
	case !made && s.Action == setAttrs && now.Attrs != s.Before && (now.Mode == s.openAttrs().Mode || now.Mode == s.Before.Mode):
		err = fsys.SetAttrs(path, fsys.Dir, s.Before)
	}
	return err
}
