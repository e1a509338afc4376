// Package fsys is every system call that touches a managed path.
//
// Its paths are absolute and already resolved. No call follows a symlink in
// any component, so a link that is swapped in later is an error, not a detour.
package fsys

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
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

// Info describes a path. Two Infos are equal only if it was not touched
// between them, as far as the kernel's clock can tell.
type Info struct {
	Type Type
	Attrs
	Size             int64
	Links            uint64
	Dev, Inode       uint64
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
		Size:  st.Size, Links: uint64(st.Nlink), Dev: uint64(st.Dev), Inode: st.Ino,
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

// neverBlock keeps an open from waiting on a FIFO that took a file's place.
const neverBlock = unix.O_NONBLOCK | unix.O_NOCTTY

func checkRegular(fd int, path string) error {
	if info, err := fstat(fd); err != nil || info.Type != File {
		return fmt.Errorf("%s is not a regular file", path)
	}
	return nil
}

func openFile(path string, flags int) (*os.File, error) {
	fd, err := openNoFollow(path, flags|neverBlock)
	if err != nil {
		return nil, pathError("open", path, err)
	}
	if err := checkRegular(fd, path); err != nil {
		_ = unix.Close(fd)
		return nil, err
	}
	return os.NewFile(uintptr(fd), path), nil
}

// Open opens a regular file for reading.
func Open(path string) (*os.File, error) { return openFile(path, unix.O_RDONLY) }

// OpenDir opens a directory for reading, syncing or locking.
func OpenDir(path string) (*os.File, error) {
	fd, err := openNoFollow(path, unix.O_RDONLY|unix.O_DIRECTORY)
	if err != nil {
		return nil, pathError("open", path, err)
	}
	return os.NewFile(uintptr(fd), path), nil
}

// OpenLog opens a private file for reading and appending, and creates it if it
// is missing.
func OpenLog(path string) (*os.File, error) {
	fd, err := unix.Open(path, unix.O_RDWR|unix.O_APPEND|unix.O_CREAT|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return nil, pathError("open", path, err)
	}
	return os.NewFile(uintptr(fd), path), nil
}

// StandsAt reports whether path still names an open file.
func StandsAt(file *os.File, path string) bool {
	opened, _ := file.Stat()
	there, _ := os.Lstat(path)
	return opened != nil && there != nil && os.SameFile(opened, there)
}

// ReadFile returns a regular file's bytes, or an error if there are over limit.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return input.Read(file, path, limit)
}

var buffers = sync.Pool{New: func() any { return new([128 << 10]byte) }}

// Digest returns a regular file's SHA-256 as sha256sum prints it.
func Digest(path string) (string, error) { return DigestExpecting(path, -1) }

// DigestExpecting is Digest for a file that has just been seen to have this size.
// Drift calls it for every file, so a small one takes a single read. A FIFO or a
// terminal that has taken its place cannot be read at an offset.
func DigestExpecting(path string, size int64) (string, error) {
	fd, err := openNoFollow(path, unix.O_RDONLY|neverBlock)
	if err != nil {
		return "", pathError("open", path, err)
	}
	defer unix.Close(fd)
	buffer := buffers.Get().(*[128 << 10]byte)
	defer buffers.Put(buffer)
	if size >= 0 && size < int64(len(buffer)) {
		if n, err := unix.Pread(fd, buffer[:], 0); err == nil && int64(n) == size {
			return digest.Of(buffer[:n]), nil
		}
	}
	if err := checkRegular(fd, path); err != nil {
		return "", err
	}
	hash := sha256.New()
	for {
		switch n, err := unix.Read(fd, buffer[:]); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return "", pathError("read", path, err)
		case n == 0:
			return hex.EncodeToString(hash.Sum(nil)), nil
		default:
			hash.Write(buffer[:n])
		}
	}
}

// Names lists a directory, sorted.
func Names(path string) ([]string, error) {
	dir, err := OpenDir(path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	slices.Sort(names)
	return names, err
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
