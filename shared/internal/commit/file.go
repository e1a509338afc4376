package commit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// stage writes and validates a file's next version.
func (c *Change) stage(ctx context.Context) error {
	attrs, like, beside := c.attrs(), "", c.Path
	if c.Before.Exists() {
		like = c.Path
	}
	inPlace := c.whyInPlace() != ""
	if inPlace {
		attrs, like, beside = fsys.Private, "", c.scratch()
	}
	content, err := c.After.Content.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if c.pending, err = fsys.Begin(beside, c.creationPerm()); err == nil {
		err = c.pending.Fill(content, attrs, like)
	}
	if errors.Is(err, fs.ErrPermission) && c.Before.Exists() && !inPlace {
		return fmt.Errorf("%w; if this user may write %s but not replace it, %w", err, c.Path, option.Advice("{set in_place}"))
	}
	for _, command := range c.Validate {
		if err == nil {
			err = c.validate(ctx, command)
		}
	}
	return err
}

// whyInPlace says why a rename will not do, or "".
func (c *Change) whyInPlace() string {
	switch {
	case !c.Before.Exists():
		return ""
	case c.InPlace:
		return "was asked for"
	case c.Info.Links > 1:
		return "has other hard links"
	case fsys.IsMount(c.Path):
		return "is a mount point"
	}
	return ""
}

// scratch returns the path beside which a write in place keeps its copies: the
// file's own, unless that directory takes no files.
func (c *Change) scratch() string {
	if probe, err := fsys.Begin(c.Path, 0o600); err == nil {
		probe.Discard()
		return c.Path
	}
	dir, _ := filepath.EvalSymlinks(os.TempDir())
	return filepath.Join(dir, "ensure-"+digest.Of(c.Path)[:16])
}

// AcceptInPlace is the advice in a Warning.
const AcceptInPlace option.Advice = "{set in_place} to accept that"

func (c *Change) install() error {
	why := c.whyInPlace()
	if why == "" {
		// Older kernels give a bind mount away only here.
		if err := c.pending.Commit(); !errors.Is(err, syscall.EBUSY) {
			return err
		}
		why = "is a mount point"
	}
	if !c.InPlace {
		c.Warning = fmt.Sprintf("%s %s, so it was written in place, which is not atomic; %v", c.Path, why, AcceptInPlace)
	}
	return c.overwrite()
}

const rescueSuffix = ".ensure-old"

// overwrite keeps a rescue copy for as long as the file may be half written.
func (c *Change) overwrite() error {
	rescue := fsys.Sibling(c.pending.Path, rescueSuffix)
	if err := copyFile(c.Path, rescue, fsys.Private, ""); err != nil {
		return fmt.Errorf("save a copy before writing in place: %w", err)
	}
	err := fsys.Overwrite(c.Path, c.pending.Temp, c.After.Attrs)
	c.pending.Discard()
	if err != nil && !c.intact(rescue) {
		if restoreErr := fsys.Overwrite(c.Path, rescue, c.Before.Attrs); restoreErr != nil {
			return fmt.Errorf("%w; putting the old content back failed too (%w), and it is in %s", err, restoreErr, rescue)
		}
	}
	return errors.Join(err, fsys.Remove(rescue, fsys.File))
}

func (c *Change) intact(rescue string) bool {
	now, _ := fsys.Lstat(c.Path)
	ours, err := fsys.Digest(c.Path)
	saved, _ := fsys.Digest(rescue)
	return err == nil && ours == saved && now.Attrs == c.Before.Attrs
}

// BackupPattern matches the names of backups.
const BackupPattern = "*.????????T??????*Z~"

func backupName(path string) string {
	return path + time.Now().UTC().Format(".20060102T150405.000000Z~")
}

// backUp makes a copy that the same people can read, and nobody can run with
// the owner's rights.
func (c *Change) backUp() error {
	if !c.Backup {
		return nil
	}
	name, attrs := backupName(c.Path), c.Before.Attrs
	attrs.Mode &= 0o666
	if os.Geteuid() != 0 && attrs.UID != os.Geteuid() {
		attrs = fsys.Private
	}
	if err := copyFile(c.Path, name, attrs, c.Path); err != nil {
		return fmt.Errorf("back up %s: %w", c.Path, err)
	}
	c.BackupPath = name
	return nil
}

func copyFile(from, to string, attrs fsys.Attrs, like string) error {
	file, err := fsys.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	return fsys.WriteFile(to, file, attrs, like)
}

// Sweep clears what a killed writer of path left. The rescue copy of a write
// in place may be the only whole version, so it becomes a backup.
func Sweep(path string) (warning string) {
	fsys.Sweep(path)
	rescue := fsys.Sibling(path, rescueSuffix)
	fsys.Sweep(rescue)
	if info, _ := fsys.Lstat(rescue); info.Type != fsys.File || info.UID != os.Geteuid() {
		return ""
	}
	if name := backupName(path); fsys.Rename(rescue, name) == nil {
		rescue = name
	}
	return fmt.Sprintf("a write in place of %s was interrupted; what the file held before it is in %s", path, rescue)
}
