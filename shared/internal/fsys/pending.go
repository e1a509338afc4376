package fsys

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Sibling names a hidden file beside path. The name is fixed, so that the next
// run finds what a killed one left; the caller's lock keeps others off it.
func Sibling(path, suffix string) string {
	dir, name := filepath.Split(path)
	if len(name) > 200 {
		name = fmt.Sprintf("%x", sha256.Sum256([]byte(name)))
	}
	return dir + "." + name + suffix
}

const tempSuffix = ".ensure-tmp"

// TempName is where path's next version is written.
func TempName(path string) string { return Sibling(path, tempSuffix) }

// Sweep removes the temporary file that a killed writer of path left.
func Sweep(path string) {
	temp := TempName(path)
	if info, _ := Lstat(temp); info.Type != Missing {
		_ = Remove(temp, File)
	}
}

// createBeside runs create, which must fail if the name is taken, for a
// temporary name in path's directory.
func createBeside(path string, create func(dir int, name string) error) (temp string, err error) {
	Sweep(path)
	// In a sticky directory, another user may hold the fixed name.
	for _, suffix := range []string{tempSuffix, "." + rand.Text()[:8] + tempSuffix} {
		temp = Sibling(path, suffix)
		if err = at("create a temporary file", temp, create); !errors.Is(err, fs.ErrExist) {
			break
		}
	}
	return temp, err
}

// A Pending is a file's next version, out of sight until Commit.
type Pending struct {
	Path string
	// Temp is where it is meanwhile.
	Temp string
	file *os.File
}

// Begin creates the empty next version of path with perm, as the kernel
// narrows it by the umask or a default ACL.
func Begin(path string, perm int) (*Pending, error) {
	var fd int
	temp, err := createBeside(path, func(dir int, name string) (err error) {
		fd, err = unix.Openat(dir, name, unix.O_RDWR|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, uint32(perm))
		return err
	})
	if err != nil {
		return nil, err
	}
	return &Pending{Temp: temp, Path: path, file: os.NewFile(uintptr(fd), path)}, nil
}

// Reserve fails if the file system cannot hold size more bytes.
func (p *Pending) Reserve(size int64) error {
	return pathError("write", p.Path, allocate(int(p.file.Fd()), size))
}

// Fill writes the content, gives it attrs and, unless like is empty, the
// extended attributes of the file there, and makes it durable. At no moment
// can anyone read it who cannot when it is done.
func (p *Pending) Fill(content io.Reader, attrs Attrs, like string) error {
	fd := int(p.file.Fd())
	size, err := io.Copy(p.file, content)
	if err == nil {
		err = p.file.Truncate(size) // gives back what Reserve took
	}
	if err == nil {
		err = setOwner(fd, p.Path, attrs)
	}
	if err == nil && like != "" {
		err = copyXattrs(like, fd, attrs.Mode)
	}
	if err == nil {
		err = setMode(fd, p.Path, attrs.Mode)
	}
	if err == nil {
		err = flush(p.file)
	}
	return errors.Join(err, p.file.Close())
}

// Commit puts the filled file in place atomically. SyncDir makes that durable.
func (p *Pending) Commit() error {
	err := Rename(p.Temp, p.Path)
	if err == nil {
		p.Temp = ""
	}
	return err
}

// Discard removes the file unless it was committed. A nil Pending is fine.
func (p *Pending) Discard() {
	if p != nil && p.Temp != "" {
		_ = p.file.Close()
		_ = Remove(p.Temp, File)
		p.Temp = ""
	}
}

// WriteFile makes or replaces path atomically and durably, as Fill describes.
func WriteFile(path string, content io.Reader, attrs Attrs, like string) error {
	pending, err := Begin(path, 0o600)
	if err != nil {
		return err
	}
	defer pending.Discard()
	if err := pending.Fill(content, attrs, like); err != nil {
		return err
	}
	if err := pending.Commit(); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(path))
}

// Private are the attributes of a file that only its writer may read.
var Private = Attrs{Mode: 0o600, UID: Leave, GID: Leave}

// Overwrite gives path the bytes of the file at from, keeping its inode. It is
// not atomic. It truncates last, so that the old bytes always fit back in.
func Overwrite(path, from string, attrs Attrs) error {
	content, err := Open(from)
	if err != nil {
		return err
	}
	defer content.Close()
	fd, err := openFile(path, unix.O_WRONLY)
	if err != nil {
		return err
	}
	file := os.NewFile(uintptr(fd), path)
	defer file.Close()

	// Access narrows before the new bytes arrive, and widens after the old go.
	now, err := fstat(fd)
	if err == nil {
		err = setMode(fd, path, now.Mode&attrs.Mode)
	}
	if err == nil {
		err = setOwner(fd, path, attrs)
	}
	if err != nil {
		return err
	}
	size, err := io.Copy(file, content)
	if err == nil {
		err = file.Truncate(size)
	}
	if err == nil {
		err = setMode(fd, path, attrs.Mode)
	}
	if err != nil {
		return err
	}
	return flush(file)
}
