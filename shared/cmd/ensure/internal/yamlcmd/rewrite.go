package yamlcmd

import (
	"bytes"
	"errors"
	"path/filepath"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// rewrite atomically replaces a file that still holds before, and keeps its
// metadata. A symlink stays, and its target is replaced.
func rewrite(path string, before, after []byte) error {
	target, err := realPath(path)
	if err != nil {
		return err
	}
	info, err := fsys.Lstat(target)
	if err != nil {
		return err
	}
	if info.Type != fsys.File || info.Links > 1 {
		return errors.New("expected a regular file with no other hard link")
	}
	current, err := fsys.ReadFile(target, yaml11.MaxSize)
	if err != nil {
		return err
	}
	if !bytes.Equal(current, before) {
		return errors.New("it changed while it was being checked")
	}
	return fsys.WriteFile(target, bytes.NewReader(after), info.Attrs, target)
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}
