package fsys

import (
	"crypto/sha256"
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

// RemoveAll removes a directory of our own making, with all that is in it.
func RemoveAll(path string) error {
	info, err := Lstat(path)
	if err != nil || info.Type == Missing {
		return err
	}
	if info.Type == Dir && !IsMount(path) {
		names, _ := Names(path) // what it misses fails the removal
		for _, name := range names {
			err = errors.Join(err, RemoveAll(filepath.Join(path, name)))
		}
	}
	return errors.Join(err, Remove(path, info.Type))
}

// Symlink makes a link to target at path, which must not exist.
func Symlink(path, target string) error {
	return at("create", path, func(dir int, name string) error { return unix.Symlinkat(target, dir, name) })
}

// SetAttrs changes the attributes of what stands at path, which has type t.
func SetAttrs(path string, t Type, attrs Attrs) error {
	if attrs == (Attrs{Mode: Leave, UID: Leave, GID: Leave}) {
		return nil
	}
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
	return Sync(file)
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
	if err := BeforeChange("set the mode of", path); err != nil {
		return err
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
	return Sync(dir)
}

// Rename moves from to the name to, in place of what is there.
func Rename(from, to string) error { return between("replace", from, to, unix.Renameat) }

// RenameNew is Rename, but fails with fs.ErrExist if something is there.
func RenameNew(from, to string) error {
	err := between("create", from, to, renameNew)
	if !errors.Is(err, unix.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	// NFS and older kernels have no such rename, and some file systems no links.
	switch err := HardLink(from, to); {
	case err == nil:
		return Remove(from, File)
	case errors.Is(err, fs.ErrExist):
		return err
	}
	return Rename(from, to)
}

// HardLink gives a file or symlink the further name to, which must not exist.
func HardLink(from, to string) error {
	return between("create", from, to, func(fromDir int, fromName string, toDir int, toName string) error {
		return unix.Linkat(fromDir, fromName, toDir, toName, 0)
	})
}

// between runs a call relative to the directories that hold two paths.
func between(op, from, to string, call func(fromDir int, fromName string, toDir int, toName string) error) error {
	fromDir, err := openNoFollow(filepath.Dir(from), searchOnly|unix.O_DIRECTORY)
	if err != nil {
		return pathError(op, to, err)
	}
	defer unix.Close(fromDir)
	return at(op, to, func(dir int, name string) error { return call(fromDir, filepath.Base(from), dir, name) })
}

// at runs a call that changes path, relative to the directory that holds it.
func at(op, path string, call func(dir int, name string) error) error {
	if err := BeforeChange(op, path); err != nil {
		return pathError(op, path, err)
	}
	dir, err := openNoFollow(filepath.Dir(path), searchOnly|unix.O_DIRECTORY)
	if err == nil {
		err = retry(func() error { return call(dir, filepath.Base(path)) })
		_ = unix.Close(dir)
	}
	return pathError(op, path, err)
}

// Sibling names a hidden file beside path. The name is fixed, so that the next
// run finds what a killed one left; the caller's lock keeps others off it.
func Sibling(path, suffix string) string {
	dir, name := filepath.Split(path)
	if len(name) > 200 {
		name = fmt.Sprintf("%x", sha256.Sum256([]byte(name)))
	}
	return dir + "." + name + suffix
}

// MayWrite reports whether this user may add names to a directory.
func MayWrite(dir string) bool { return unix.Access(dir, unix.W_OK) == nil }
