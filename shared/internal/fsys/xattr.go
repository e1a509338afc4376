package fsys

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

const accessACL = "system.posix_acl_access"

// copyXattrs gives fd the extended attributes of the file at path, among them
// its ACL and SELinux label. The ACL is adjusted to mode.
func copyXattrs(path string, fd, mode int) error {
	if err := checkACLCanBeKept(path); err != nil {
		return err
	}
	old, err := Open(path)
	if err != nil {
		return err
	}
	defer old.Close()
	wanted, err := xattrs(int(old.Fd()))
	if err != nil {
		return pathError("read the extended attributes of", path, err)
	}
	inherited, err := xattrs(fd)
	if err != nil {
		return pathError("read the extended attributes beside", path, err)
	}
	acl := wanted[accessACL]
	// These sign the old content, and the kernel makes them anew.
	for _, name := range []string{"security.ima", "security.evm", accessACL} {
		delete(wanted, name)
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if had, ok := inherited[name]; ok && bytes.Equal(had, wanted[name]) {
			continue
		}
		if err := unix.Fsetxattr(fd, name, wanted[name], 0); err != nil {
			return fmt.Errorf("keep the extended attribute %s of %s: %w", name, path, err)
		}
	}
	// The ACL goes last, as it may take away the right to set the others.
	if acl != nil {
		err = unix.Fsetxattr(fd, accessACL, withMode(acl, mode), 0)
	} else if inherited[accessACL] != nil {
		err = unix.Fremovexattr(fd, accessACL)
	}
	return pathError("keep the ACL of", path, err)
}

func xattrs(fd int) (map[string][]byte, error) {
	list, err := sized(func(buffer []byte) (int, error) { return unix.Flistxattr(fd, buffer) })
	if errors.Is(err, unix.ENOTSUP) {
		return nil, nil
	}
	values := map[string][]byte{}
	for name := range strings.SplitSeq(string(list), "\x00") {
		if name != "" && err == nil {
			values[name], err = sized(func(buffer []byte) (int, error) { return unix.Fgetxattr(fd, name, buffer) })
		}
	}
	return values, err
}

// sized asks read how much room it needs, and then reads.
func sized(read func([]byte) (int, error)) ([]byte, error) {
	size, err := read(nil)
	if err != nil || size == 0 {
		return nil, err
	}
	buffer := make([]byte, size)
	size, err = read(buffer)
	if err != nil {
		return nil, err
	}
	return buffer[:size], nil
}

// withMode returns a Linux ACL as chmod would leave it. Setting an ACL sets the
// mode too, so the old one would open the file to its old readers for a moment.
func withMode(acl []byte, mode int) []byte {
	const header, entrySize = 4, 8
	shifts := map[uint16]int{0x01: 6, 0x10: 3, 0x20: 0} // owner, mask, others
	for i := header; i+entrySize <= len(acl); i += entrySize {
		if shift, ok := shifts[binary.LittleEndian.Uint16(acl[i:])]; ok {
			binary.LittleEndian.PutUint16(acl[i+2:], uint16(mode>>shift&7))
		}
	}
	return acl
}
