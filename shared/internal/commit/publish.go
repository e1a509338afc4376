package commit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"syscall"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// publish makes one staged change. Going holds the paths that Settle will remove.
func (c *Change) publish(going map[string]bool) (err error) {
	s := c.step
	switch {
	case s.Type == fsys.Dir && s.Action == remove:
		going[c.Path] = true
		err = c.checkEmptied(going)
	case s.Type == fsys.Dir:
	case s.Action == setAttrs:
		c.Done = true // or in part, if the owner is set and the mode is not
		return fsys.SetAttrs(c.Path, s.Type, s.After)
	case s.Action == create:
		err = fsys.RenameNew(s.hidden(tempSuffix), c.Path)
	case s.Action == replace:
		err = c.replace()
	case s.Action == overwrite:
		err = c.overwrite()
	default:
		going[s.hidden(undoSuffix)] = true
		err = c.remove()
	}
	if errors.Is(err, fs.ErrExist) {
		return c.overtaken()
	}
	if err != nil {
		return err
	}
	c.Done, c.BackupPath = true, string(s.Backup)
	if s.Backup == "" {
		return nil
	}
	return s.publishBackup()
}

// checkUnchanged is the last look at a file before it goes. Removing one hard
// link of a file does not change the others.
func (c *Change) checkUnchanged() error {
	now, err := fsys.Lstat(c.Path)
	if err == nil && !now.SameFile(c.Info) {
		return c.overtaken()
	}
	return err
}

func (c *Change) checkEmptied(going map[string]bool) error {
	names, err := fsys.Names(c.Path)
	for _, name := range names {
		if !going[filepath.Join(c.Path, name)] {
			return c.overtaken()
		}
	}
	return err
}

// replace keeps the old version as a hard link, which takes no room, or else as a copy.
func (c *Change) replace() error {
	undo := c.step.hidden(undoSuffix)
	if fsys.HardLink(c.Path, undo) != nil {
		if err := c.copyOld(context.Background(), undo, c.Before.Attrs, c.Path); err != nil {
			return err
		}
	}
	if err := c.checkUnchanged(); err != nil {
		return err
	}
	err := fsys.Rename(c.step.hidden(tempSuffix), c.Path)
	if errors.Is(err, syscall.EBUSY) && c.Before.Type == c.After.Type { // older kernels give a bind mount away only here
		c.step.Action = overwrite
		return c.overwrite()
	}
	return err
}

// remove moves the file out of sight. Where even a new name finds no room, the
// file goes for good.
func (c *Change) remove() error {
	if err := c.checkUnchanged(); err != nil {
		return err
	}
	err := fsys.Rename(c.Path, c.step.hidden(undoSuffix))
	if fsys.IsFull(err) {
		return fsys.Remove(c.Path, c.Before.Type)
	}
	if err != nil {
		return &fs.PathError{Op: "remove", Path: c.Path, Err: errors.Unwrap(err)}
	}
	return nil
}

// AcceptInPlace is the advice in a Warning.
const AcceptInPlace option.Advice = "{set in_place} to accept that"

func (c *Change) overwrite() error {
	if err := c.checkUnchanged(); err != nil {
		return err
	}
	if !c.InPlace {
		why := "is a mount point"
		if c.Info.Links > 1 {
			why = "has other hard links"
		}
		c.Warning = fmt.Sprintf("%s %s, so it was written in place, which is not atomic; %v", c.Path, why, AcceptInPlace)
	}
	c.Done = true // from here on, there is something to put back
	rescue, err := c.step.markTorn()
	if err != nil {
		return err
	}
	if err := fsys.Overwrite(c.Path, c.step.hidden(tempSuffix), c.step.After); err != nil {
		return err
	}
	return fsys.Rename(rescue, c.step.hidden(undoSuffix))
}

func (c *Change) putBack() error {
	s := c.step
	now, err := fsys.Lstat(c.Path)
	switch {
	case err != nil || s.Type == fsys.Dir: // which Settle puts back
	case s.Action == setAttrs && now.Attrs == s.Before:
	case s.Action == setAttrs:
		err = fsys.SetAttrs(c.Path, s.Type, s.Before)
	case s.Action == overwrite:
		err = s.putBackOverwritten()
	case s.Action == remove:
		err = fsys.RenameNew(s.hidden(undoSuffix), c.Path)
	case !now.SameFile(c.staged):
		err = errors.New("another program has changed it since")
	case s.Action == create:
		err = fsys.Remove(c.Path, s.Type)
	default:
		err = fsys.Rename(s.hidden(undoSuffix), c.Path)
	}
	return err
}
