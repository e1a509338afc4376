package commit

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

func (c *Change) chooseStep() (err error) {
	s := Step{Path: Path(c.Path), Type: c.After.Type, Inode: c.Info.Inode, Before: c.Before.Attrs, After: c.After.Attrs}
	switch {
	case !c.Before.Exists():
		s.Action, s.After = create, c.Asked
	case !c.After.Exists():
		s.Action, s.Type = remove, c.Before.Type
	case !c.Rewritten():
		s.Action = setAttrs
	case c.Before.Type != c.After.Type:
		s.Action, s.After = replace, c.Asked
	case c.Before.Type == fsys.File && (c.InPlace || c.Info.Links > 1 || fsys.IsMount(c.Path)): // a rename will not do
		s.Action = overwrite
		s.Digest, err = c.Before.Content.Digest()
	default:
		s.Action = replace
	}
	if s.Action == overwrite && !fsys.MayWrite(filepath.Dir(c.Path)) {
		dir, _ := filepath.EvalSymlinks(os.TempDir())
		s.Beside = Path(filepath.Join(dir, "ensure-"+digest.Of(c.Path)[:16]))
		Sweep(string(s.Beside))
	}
	// In a sticky directory, another user may hold one of the fixed names.
	if s.Type != fsys.Dir && HasLeftovers(s.beside()) {
		s.Beside = Path(s.beside() + "." + rand.Text()[:8])
	}
	if c.Backup && c.Rewritten() && (c.Before.Type == fsys.File || c.Before.Type == fsys.Link && c.After.Type == fsys.File) {
		s.Backup = Path(backupName(c.Path))
	}
	c.step = s
	return err
}

// stageDir creates a directory and sets its attributes before anything goes
// into it, so that new files inherit from it. Its owner keeps access until the
// batch is settled.
func (c *Change) stageDir() error {
	switch s := c.step; {
	case s.Type != fsys.Dir:
		return nil
	case s.Action == remove:
		return fsys.MayRemoveDir(c.Path)
	case s.Action == create:
		err := fsys.Mkdir(c.Path, c.creationPerm()|0o700)
		if now, _ := fsys.Lstat(c.Path); err != nil && !isOwnDir(now) {
			return err
		}
	case os.Geteuid() != 0 && os.Geteuid() != s.Before.UID:
		return &fs.PathError{Op: "change the attributes of", Path: c.Path, Err: fs.ErrPermission}
	}
	return fsys.SetAttrs(c.Path, fsys.Dir, c.step.openAttrs())
}

// isOwnDir forgives a directory that appeared since the plan: another ensure
// makes the one for its state file before it can lock anything there.
func isOwnDir(info fsys.Info) bool { return info.Type == fsys.Dir && info.UID == os.Geteuid() }

// creationPerm admits only the creator where the mode will be set afterwards.
func (c *Change) creationPerm() int {
	if c.step.After.Mode != fsys.Leave {
		return 0o600
	}
	return c.Perm
}

// stage writes all that a change of a file or link needs room for.
func (c *Change) stage(ctx context.Context) (err error) {
	s := c.step
	if s.Backup != "" {
		if err := c.copyOld(ctx, s.hidden(backupSuffix), c.backupAttrs(), c.Path); err != nil {
			return fmt.Errorf("back up %s: %w", c.Path, err)
		}
	}
	if s.Action == overwrite {
		if err := c.copyOld(ctx, s.hidden(undoSuffix), fsys.Private, ""); err != nil {
			return fmt.Errorf("save a copy before writing in place: %w", err)
		}
	}
	switch {
	case s.Type == fsys.Dir || s.Action == remove || s.Action == setAttrs:
		return nil
	case s.Type == fsys.Link:
		err = makeLink(s.hidden(tempSuffix), c.After.Content.String(), s.After)
	default:
		err = c.stageFile(ctx)
	}
	if err == nil {
		c.staged, err = fsys.Lstat(s.hidden(tempSuffix))
	}
	return err
}

func (c *Change) stageFile(ctx context.Context) error {
	next := fsys.NewFile{Path: c.step.hidden(tempSuffix), Name: c.Path, Perm: c.creationPerm(), Attrs: c.step.After}
	switch {
	case c.step.Action == overwrite:
		next.Attrs = fsys.Private
	case c.Before.Type == fsys.File:
		next.Like = c.Path
	}
	content, err := c.After.Content.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	err = next.Create(ctx, content)
	if errors.Is(err, fs.ErrPermission) && c.step.Action == replace {
		return fmt.Errorf("%w; if this user may write %s but not replace it, %w", err, c.Path, option.Advice("{set in_place}"))
	}
	return err
}

func makeLink(path, target string, attrs fsys.Attrs) error {
	if err := fsys.Symlink(path, target); err != nil {
		return err
	}
	return fsys.SetAttrs(path, fsys.Link, attrs)
}

// copyOld copies what stands at the change's path.
func (c *Change) copyOld(ctx context.Context, to string, attrs fsys.Attrs, like string) error {
	if c.Before.Type == fsys.Link {
		return makeLink(to, c.Before.Content.String(), attrs)
	}
	old, err := fsys.Open(c.Path)
	if err != nil {
		return err
	}
	defer old.Close()
	return fsys.NewFile{Path: to, Perm: 0o600, Attrs: attrs, Like: like}.Create(ctx, old)
}

// BackupPattern matches the names of backups.
const BackupPattern = "*.????????T??????*Z~"

func backupName(path string) string {
	return path + time.Now().UTC().Format(".20060102T150405.000000Z~")
}

// backupAttrs let the same people read a copy, and nobody run it with the
// owner's rights.
func (c *Change) backupAttrs() fsys.Attrs {
	attrs := c.Before.Attrs
	if os.Geteuid() != 0 && attrs.UID != os.Geteuid() {
		return fsys.Private
	}
	attrs.Mode &= 0o666
	return attrs
}
