package fsys

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

// Private are the attributes of a file that only its writer may read.
var Private = Attrs{Mode: 0o600, UID: Leave, GID: Leave}

// A NewFile describes a file to be created.
type NewFile struct {
	Path string
	// Name is what errors call it, if not Path.
	Name string
	// Perm is narrowed by the kernel, by the umask or a default ACL. Attrs are
	// then set exactly.
	Perm  int
	Attrs Attrs
	// Like, if set, is the file whose extended attributes it gets.
	Like string
}

// Create writes the file, which must not exist, and syncs it. At no moment can
// anyone read it who cannot when it is done. After an error it is not there.
func (n NewFile) Create(ctx context.Context, content io.Reader) (err error) {
	if n.Name == "" {
		n.Name = n.Path
	}
	fd := -1
	err = at("create", n.Path, func(dir int, name string) (err error) {
		fd, err = unix.Openat(dir, name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, uint32(n.Perm))
		return err
	})
	if err != nil {
		return pathError("write", n.Name, errors.Unwrap(err))
	}
	file := os.NewFile(uintptr(fd), n.Name)
	err = fill(ctx, file, content)
	if err == nil {
		err = setOwner(fd, n.Name, n.Attrs)
	}
	if err == nil && n.Like != "" {
		err = copyXattrs(n.Like, fd, n.Attrs.Mode)
	}
	if err == nil {
		err = setMode(fd, n.Name, n.Attrs.Mode)
	}
	if err == nil {
		err = Sync(file)
	}
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = Remove(n.Path, File)
	}
	return err
}

// fill copies until ctx ends. It syncs a large file while it copies on, since one
// sync of it all could not be interrupted, and would leave the disk idle until then.
func fill(ctx context.Context, file *os.File, content io.Reader) (err error) {
	const syncEvery = 32 << 20
	buffer := buffers.Get().(*[128 << 10]byte)
	defer buffers.Put(buffer)
	syncs, ctx := errgroup.WithContext(ctx)
	syncs.SetLimit(1)
	for unsynced := 0; err == nil; {
		n, readErr := content.Read(buffer[:])
		err = cmp.Or(context.Cause(ctx), Write(file, buffer[:n]), readErr)
		unsynced += n
		if unsynced >= syncEvery {
			syncs.Go(func() error { return Sync(file) })
			unsynced = 0
		}
	}
	if syncErr := syncs.Wait(); errors.Is(err, io.EOF) {
		return syncErr
	}
	return err
}

// Overwrite gives path the bytes of the file at from, keeping its inode. It is
// not atomic. It truncates last, so that the old bytes always fit back in.
func Overwrite(path, from string, attrs Attrs) error {
	content, err := Open(from)
	if err != nil {
		return err
	}
	defer content.Close()
	file, err := openFile(path, unix.O_WRONLY)
	if err != nil {
		return err
	}
	defer file.Close()
	fd := int(file.Fd())

	// Access narrows before the new bytes arrive, and widens after the old go.
	now, err := fstat(fd)
	if err == nil {
		err = setMode(fd, path, now.Mode&attrs.Mode)
	}
	if err == nil {
		err = setOwner(fd, path, attrs)
	}
	if err == nil {
		err = fill(context.Background(), file, content)
	}
	if err != nil {
		return err
	}
	size, err := file.Seek(0, io.SeekCurrent)
	if err == nil {
		err = Truncate(file, size)
	}
	if err == nil {
		err = setMode(fd, path, attrs.Mode)
	}
	if err != nil {
		return err
	}
	return Sync(file)
}

// BeforeChange is told the verb and path of each call that changes the disk, which
// is not made if it returns an error. Tests replace it.
var BeforeChange = func(string, string) error { return nil }

// Write adds data to an open file.
func Write(file *os.File, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	err := BeforeChange("write", file.Name())
	if err == nil {
		_, err = file.Write(data)
	}
	return err
}

// Truncate sets the size of an open file.
func Truncate(file *os.File, size int64) error {
	if err := BeforeChange("truncate", file.Name()); err != nil {
		return err
	}
	return file.Truncate(size)
}

// Sync makes an open file durable. It accepts file systems that have nothing
// to sync, such as /proc.
func Sync(file *os.File) error {
	err := BeforeChange("sync", file.Name())
	if err == nil {
		err = file.Sync()
	}
	if errors.Is(err, unix.EINVAL) || errors.Is(err, unix.ENOTSUP) {
		return nil
	}
	return err
}

// IsFull reports whether err says that there is no room.
func IsFull(err error) bool { return errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) }
