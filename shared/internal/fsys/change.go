package fsys

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Umask is read at start-up, because reading it means setting it.
var Umask = func() int {
	mask := unix.Umask(0o077)
	unix.Umask(mask)
	return mask
}()

// IsMount reports whether something is mounted at path.
func IsMount(path string) bool {
	if is, known := mountRoot(path); known {
		return is
	}
	info, _ := Lstat(path)
	parent, _ := Lstat(filepath.Dir(path))
	return path == "/" || info.Type == Dir && info.Dev != parent.Dev
}

// Mkdir makes a directory with perm, less the umask.
func Mkdir(path string, perm int) error {
	return at("create", path, func(dir int, name string) error { return unix.Mkdirat(dir, name, uint32(perm)) })
}

// Remove removes a file, a symlink or an empty directory, if it is there.
func Remove(path string, t Type) error {
	flags := 0
	if t == Dir {
		flags = unix.AT_REMOVEDIR
	}
	err := at("remove", path, func(dir int, name string) error { return unix.Unlinkat(dir, name, flags) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Symlink makes path a link to target, atomically if one is there already.
func Symlink(path, target string, attrs Attrs) error {
	temp, err := createBeside(path, func(dir int, name string) error { return unix.Symlinkat(target, dir, name) })
	if err != nil {
		return err
	}
	if err = SetAttrs(temp, Link, attrs); err == nil {
		err = Rename(temp, path)
	}
	if err != nil {
		_ = Remove(temp, Link)
	}
	return err
}

// SetAttrs changes the attributes of what stands at path, which has type t.
func SetAttrs(path string, t Type, attrs Attrs) error {
	if t == Link {
		return at("change the owner of", path, func(dir int, name string) error {
			return unix.Fchownat(dir, name, attrs.UID, attrs.GID, unix.AT_SYMLINK_NOFOLLOW)
		})
	}
	open := Open
	if t == Dir {
		open = OpenDir
	}
	file, err := open(path)
	if errors.Is(err, fs.ErrPermission) && os.Geteuid() != 0 {
		// An owner may change a file that it cannot read, and has no privilege
		// that a swapped link could misuse.
		err = unix.Lchown(path, attrs.UID, attrs.GID)
		if err == nil && attrs.Mode != Leave {
			err = unix.Chmod(path, uint32(attrs.Mode))
		}
		return pathError("change the attributes of", path, err)
	}
	if err != nil {
		return err
	}
	defer file.Close()
	fd := int(file.Fd())
	if err := setOwner(fd, path, attrs); err != nil {
		return err
	}
	if err := setMode(fd, path, attrs.Mode); err != nil {
		return err
	}
	return flush(file)
}

// setOwner comes before setMode, since it can clear the special bits.
func setOwner(fd int, path string, attrs Attrs) error {
	now, err := fstat(fd)
	if err == nil && (attrs.UID != Leave && attrs.UID != now.UID || attrs.GID != Leave && attrs.GID != now.GID) {
		err = unix.Fchown(fd, attrs.UID, attrs.GID)
	}
	return pathError("set the owner of", path, err)
}

func setMode(fd int, path string, mode int) error {
	if now, err := fstat(fd); mode == Leave || err == nil && now.Mode == mode {
		return nil
	}
	if err := unix.Fchmod(fd, uint32(mode)); err != nil {
		return pathError("set the mode of", path, err)
	}
	if now, err := fstat(fd); err == nil && now.Mode != mode {
		return fmt.Errorf("%s got mode %04o, not %04o: the file system, or this user's groups, do not allow it", path, now.Mode, mode)
	}
	return nil
}

// SyncDir makes the names in a directory durable. One that is gone, or that
// this user may write but not read, is passed over.
func SyncDir(path string) error {
	dir, err := OpenDir(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	if err != nil {
		return err
	}
	defer dir.Close()
	return flush(dir)
}

// flush accepts file systems that have nothing to sync, such as /proc.
func flush(file *os.File) error {
	if err := file.Sync(); !errors.Is(err, unix.EINVAL) && !errors.Is(err, unix.ENOTSUP) {
		return err
	}
	return nil
}

// Rename moves a file within its directory.
func Rename(from, to string) error {
	return at("replace", to, func(dir int, name string) error { return unix.Renameat(dir, filepath.Base(from), dir, name) })
}
