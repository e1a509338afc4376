package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// put writes a file in place, as SFTP does: a new one gets the mode, less the umask.
func put(req request, in *input) error {
	file, _, err := openRegular(req.Path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, fs.FileMode(req.Mode))
	if err != nil {
		return err
	}
	return errors.Join(in.copyTo(file), file.Close())
}

// fetch sends a file, after three octal digits of its mode.
func fetch(ctx context.Context, req request, out *answer) error {
	file, mode, err := openRegular(req.Path, os.O_RDONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	_, _ = fmt.Fprintf(output{out, stdoutFrame}, "%03o", uint32(mode))
	_, err = io.CopyBuffer(output{out, stdoutFrame}, struct{ io.Reader }{file}, make([]byte, 256<<10))
	return err
}

// openRegular never waits for the other end of a FIFO.
func openRegular(path string, flags int, mode fs.FileMode) (*os.File, fs.FileMode, error) {
	file, err := os.OpenFile(path, flags|syscall.O_NONBLOCK, mode)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a regular file", path)
	}
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, info.Mode().Perm(), nil
}
