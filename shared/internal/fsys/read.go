package fsys

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
)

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

// OpenLog opens a private file for reading and appending, and creates it and its
// directory if they are missing.
func OpenLog(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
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
