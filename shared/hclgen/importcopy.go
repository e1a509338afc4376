package hclgen

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A copier fills the folder of sources. It writes through an [os.Root], so no
// name or symlink from another host leads out of the folder.
type copier struct {
	host    ImportHost
	root    *os.Root
	created []string
}

// copySources copies what the resources name as their source. Copies keep their
// permissions, and the folders above them are private.
func copySources(ctx context.Context, host ImportHost, found [][]item, opts ImportOptions) error {
	if err := os.MkdirAll(opts.SourceDir, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(opts.SourceDir)
	if err != nil {
		return err
	}
	defer root.Close()
	c := copier{host: host, root: root}
	for _, items := range found {
		for _, it := range items {
			if it.leftOut != "" || it.Type != state.TypeFile && !opts.isTree(items) {
				continue
			}
			if err := c.copy(ctx, it); err != nil {
				c.removeCreated()
				return fmt.Errorf("cannot copy %s to %s: %w", it.Path, opts.SourceDir, err)
			}
		}
	}
	return nil
}

var errOtherCopy = errors.New("something else is there already; remove it, or choose another folder")

func (c *copier) copy(ctx context.Context, it item) error {
	name := filepath.Join(".", it.Path)
	if err := c.makeDir(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	perm := fs.FileMode(it.Mode).Perm()
	switch it.Type {
	case state.TypeDir:
		return c.makeDir(name, perm|0o700)
	case state.TypeLink:
		return c.copyLink(name, string(it.Value))
	}
	file, err := c.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return c.compare(ctx, name, it)
	}
	if err != nil {
		return err
	}
	c.created = append(c.created, name)
	return errors.Join(readFile(ctx, c.host, it, file), file.Chmod(perm|0o400), file.Close())
}

func (c *copier) makeDir(name string, perm fs.FileMode) error {
	if info, err := c.root.Lstat(name); err == nil {
		if !info.IsDir() {
			return errOtherCopy
		}
		return nil
	}
	if err := c.makeDir(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	if err := c.root.Mkdir(name, perm); err != nil {
		return err
	}
	c.created = append(c.created, name)
	return nil
}

func (c *copier) copyLink(name, target string) error {
	if existing, err := c.root.Readlink(name); err == nil && existing == target {
		return nil
	}
	err := c.root.Symlink(target, name)
	if errors.Is(err, fs.ErrExist) {
		return errOtherCopy
	}
	if err == nil {
		c.created = append(c.created, name)
	}
	return err
}

// compare accepts the copy that an earlier run has made.
func (c *copier) compare(ctx context.Context, name string, it item) error {
	if info, err := c.root.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return errOtherCopy
	}
	file, err := c.root.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	here, there := sha256.New(), sha256.New()
	if _, err := io.Copy(here, file); err != nil {
		return err
	}
	if err := readFile(ctx, c.host, it, there); err != nil {
		return err
	}
	if !bytes.Equal(here.Sum(nil), there.Sum(nil)) {
		return errOtherCopy
	}
	return nil
}

func (c *copier) removeCreated() {
	for _, name := range slices.Backward(c.created) {
		_ = c.root.Remove(name) // the error that led here is the one to report
	}
}
