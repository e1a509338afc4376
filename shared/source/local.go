package source

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/account"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/glob"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
)

// Local reads sources on this machine.
type Local struct{}

var _ Reader = Local{}

// List implements Reader. The error for a missing source wraps fs.ErrNotExist.
func (Local) List(ctx context.Context, source string, exclude []string) ([]File, error) {
	root, err := find(source)
	if err != nil {
		return nil, err
	}
	var files []File
	var walk func(node *view.Node, name string) error
	walk = func(node *view.Node, name string) error {
		file, err := describe(node, name)
		if err != nil {
			return err
		}
		files = append(files, file)
		if node.Before.Type != fsys.Dir {
			return ctx.Err()
		}
		children, err := node.Children()
		for _, child := range children {
			if childName := path.Join(name, path.Base(child.Path)); err == nil && !glob.Excludes(exclude, childName) {
				err = walk(child, childName)
			}
		}
		return err
	}
	err = walk(root, ".")
	return files, err
}

func describe(node *view.Node, name string) (file File, err error) {
	file = File{Name: name, Type: string(node.Before.Type), Mode: uint32(node.Before.Mode & 0o777)}
	switch node.Before.Type {
	case fsys.File:
		file.Size = node.Info.Size
		file.SHA256, err = node.Before.Content.Digest()
	case fsys.Link:
		file.Target = node.Before.Content.String()
	case fsys.Other:
		err = fmt.Errorf("the source %s is %s, which is never read", node.Path, fsys.Other.Noun())
	}
	return file, err
}

// Open implements Reader.
func (Local) Open(_ context.Context, source, name string) (io.ReadCloser, error) {
	root, err := find(source)
	if err != nil {
		return nil, err
	}
	if !fs.ValidPath(strings.ToValidUTF8(name, "?")) {
		return nil, fmt.Errorf("%q is not a name inside the source %s", name, source)
	}
	return fsys.Open(path.Join(root.Path, name))
}

func find(source string) (*view.Node, error) {
	absolute, err := account.Absolute(source)
	if err != nil {
		return nil, err
	}
	node, err := view.New().Follow(absolute)
	if err == nil && !node.Before.Exists() {
		err = fmt.Errorf("the source %s: %w", source, fs.ErrNotExist)
	}
	return node, err
}
