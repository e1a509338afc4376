package fsys

import (
	"errors"
	"strings"

	"golang.org/x/sys/unix"
)

const searchOnly = unix.O_PATH

func openNoFollow(path string, flags int) (fd int, err error) {
	flags |= unix.O_CLOEXEC | unix.O_NOFOLLOW
	err = retry(func() error {
		fd, err = unix.Openat2(unix.AT_FDCWD, path, &unix.OpenHow{Flags: uint64(flags), Resolve: unix.RESOLVE_NO_SYMLINKS})
		// Kernels before 5.6 lack the call, and some sandboxes forbid it.
		if errors.Is(err, unix.ENOSYS) || errors.Is(err, unix.EPERM) {
			fd, err = openStepwise(path, flags)
		}
		return err
	})
	return fd, err
}

func openStepwise(path string, flags int) (int, error) {
	names := strings.Split(path, "/")
	names[0] = "/"
	if path == "/" {
		names = names[:1]
	}
	dir := unix.AT_FDCWD
	for i, name := range names {
		how := unix.O_PATH | unix.O_DIRECTORY | unix.O_NOFOLLOW | unix.O_CLOEXEC
		if i == len(names)-1 {
			how = flags
		}
		next, err := unix.Openat(dir, name, how, 0)
		if i > 0 {
			_ = unix.Close(dir)
		}
		if err != nil {
			return -1, err
		}
		dir = next
	}
	return dir, nil
}

// mountRoot answers only if known is true, which takes Linux 5.8.
func mountRoot(path string) (is, known bool) {
	var st unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, 0, &st)
	return st.Attributes&unix.STATX_ATTR_MOUNT_ROOT != 0, err == nil && st.Attributes_mask&unix.STATX_ATTR_MOUNT_ROOT != 0
}

func renameNew(fromDir int, from string, toDir int, to string) error {
	return unix.Renameat2(fromDir, from, toDir, to, unix.RENAME_NOREPLACE)
}

// MayRemoveDir fails if the directory could not be removed once it is empty.
// Linux checks every right to unlink a name before it sees that it is a directory.
func MayRemoveDir(path string) error {
	if err := Remove(path, File); !errors.Is(err, unix.EISDIR) {
		return err
	}
	return nil
}

// checkACLCanBeKept has nothing to refuse, as an ACL is an extended attribute here.
func checkACLCanBeKept(string) error { return nil }
