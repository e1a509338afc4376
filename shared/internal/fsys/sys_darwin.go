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

func allocate(int, int64) error { return nil }
