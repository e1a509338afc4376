// Package fsys is every system call that touches a managed path.
//
// Its paths are absolute and already resolved. No call follows a symlink in
// any component, so a link that is swapped in later is an error, not a detour.
package fsys

import (
	"errors"
	"io/fs"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A Type is what stands at a path.
type Type string

const (
	Missing Type = ""
	File    Type = "file"
	Dir     Type = "dir"
	Link    Type = "link"
	Other   Type = "other"
)

// Noun names the type in a sentence.
func (t Type) Noun() string {
	return map[Type]string{Missing: "missing", File: "a file", Dir: "a directory", Link: "a symlink", Other: "a FIFO, socket or device"}[t]
}

// Attrs are the low twelve bits of a mode, and the owners. In a change, Leave
// keeps what is there, or what the kernel gives a new file.
type Attrs struct {
	Mode int `json:"mode"`
	UID  int `json:"uid"`
	GID  int `json:"gid"`
}

// Leave is the value of a field of Attrs that is not to be set.
const Leave = -1

// An ID is the same for all the names of a file.
type ID struct{ Dev, Inode uint64 }

// Info describes a path. Two Infos are equal only if it was not touched
// between them, as far as the kernel's clock can tell.
type Info struct {
	Type Type
	Attrs
	ID
	Size             int64
	Links            uint64
	written, changed unix.Timespec
}

// SameFile reports whether two Infos show one file with the same content and
// attributes, though it may have gained or lost a name between them.
func (i Info) SameFile(other Info) bool {
	i.Links, i.changed = other.Links, other.changed
	return i == other
}

// ChangedAt is when the content or the attributes last changed. No program can set it.
func (i Info) ChangedAt() time.Time { return time.Unix(i.changed.Unix()) }

// Lstat describes path. A missing path is no error.
func Lstat(path string) (Info, error) {
	var st unix.Stat_t
	switch err := retry(func() error { return unix.Lstat(path, &st) }); {
	case errors.Is(err, unix.ENOENT), errors.Is(err, unix.ENOTDIR):
		return Info{}, nil
	case err != nil:
		return Info{}, pathError("inspect", path, err)
	}
	return infoOf(&st), nil
}

// Exists reports whether anything is known to stand at path.
func Exists(path string) bool {
	info, _ := Lstat(path)
	return info.Type != Missing
}

func fstat(fd int) (Info, error) {
	var st unix.Stat_t
	err := retry(func() error { return unix.Fstat(fd, &st) })
	return infoOf(&st), err
}

//nolint:unconvert // the fields' types differ between platforms
func infoOf(st *unix.Stat_t) Info {
	info := Info{
		Type:  Other,
		Attrs: Attrs{Mode: int(st.Mode & 0o7777), UID: int(st.Uid), GID: int(st.Gid)},
		Size:  st.Size, Links: uint64(st.Nlink), ID: ID{uint64(st.Dev), st.Ino},
		written: st.Mtim, changed: st.Ctim,
	}
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		info.Type = File
	case unix.S_IFDIR:
		info.Type = Dir
	case unix.S_IFLNK:
		info.Type = Link
	}
	return info
}

// Within reports whether path is dir or lies under it.
func Within(path, dir string) bool {
	return dir == "/" || strings.HasPrefix(path, dir) && (len(path) == len(dir) || path[len(dir)] == '/')
}

func retry(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

func pathError(op, path string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: path, Err: err}
}
