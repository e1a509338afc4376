package fsys

import "golang.org/x/sys/unix"

const searchOnly = unix.O_RDONLY

func openNoFollow(path string, flags int) (fd int, err error) {
	err = retry(func() error {
		fd, err = unix.Open(path, flags|unix.O_CLOEXEC|unix.O_NOFOLLOW_ANY, 0)
		return err
	})
	return fd, err
}

func mountRoot(string) (is, known bool) { return false, false }

func renameNew(fromDir int, from string, toDir int, to string) error {
	return unix.RenameatxNp(fromDir, from, toDir, to, unix.RENAME_EXCL)
}

// MayRemoveDir fails if the directory could not be removed once it is empty.
func MayRemoveDir(path string) error {
	return at("remove", path, func(dir int, _ string) error { return unix.Faccessat(dir, ".", unix.W_OK, unix.AT_EACCESS) })
}
