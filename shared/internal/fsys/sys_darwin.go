package fsys

import (
	"bytes"
	"fmt"
	"os/exec"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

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

// checkACLCanBeKept refuses a file that has an ACL, which macOS does not show as
// an extended attribute. ls prints each of its entries on a line below the file's.
func checkACLCanBeKept(path string) error {
	listing, err := exec.Command("/bin/ls", "-ldeq", "--", path).Output()
	if err != nil {
		return pathError("read the ACL of", path, err)
	}
	if bytes.Count(listing, []byte("\n")) > 1 {
		return fmt.Errorf("%s has an ACL, which replacing the file would lose; %w", path, option.Advice("{set in_place} to keep it"))
	}
	return nil
}
