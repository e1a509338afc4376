package yamlcmd

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// rewrite atomically replaces a file that still holds before, and keeps its
// mode and owner. A symlink stays, and its target is replaced.
func rewrite(path string, before, after []byte) error {
	if err := replace(path, before, after); err != nil {
		return fmt.Errorf("cannot fix %s: %w", path, err)
	}
	return nil
}

func replace(path string, before, after []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	stat := info.Sys().(*syscall.Stat_t)
	if !info.Mode().IsRegular() || stat.Nlink > 1 {
		return errors.New("expected a regular file with no other hard link")
	}
	temporary, err := os.CreateTemp(filepath.Dir(target), ".ensure-*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(after)
	err = errors.Join(err, temporary.Chown(int(stat.Uid), int(stat.Gid)), temporary.Chmod(info.Mode()), temporary.Sync(), temporary.Close())
	if err != nil {
		return err
	}
	if current, err := os.ReadFile(target); err != nil || !bytes.Equal(current, before) {
		return errors.Join(err, errors.New("it changed while it was being checked"))
	}
	return os.Rename(temporary.Name(), target)
}
