package engine

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// ReadDir describes each entry of the directory at a real path, in order of
// name. It follows no symlink and reads no file; a link's Value is its target.
func (e *Engine) ReadDir(ctx context.Context, path string) ([]Observation, error) {
	dir, err := fsys.OpenDir(path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(0)
	if err != nil {
		return nil, err
	}
	slices.Sort(names)
	entries := make([]Observation, 0, len(names))
	for _, name := range names {
		entry, err := e.Observe(ctx, &kind.Link{Common: kind.Common{Path: filepath.Join(path, name)}})
		if err != nil {
			return nil, err
		}
		if entry.Type != "" { // else it has just been removed
			entries = append(entries, entry)
		}
	}
	return entries, ctx.Err()
}

// ReadChunk returns up to a mebibyte of the regular file at a real path, from
// offset on, and whether more may follow.
func (e *Engine) ReadChunk(ctx context.Context, path string, offset int64) (data []byte, more bool, err error) {
	const chunkSize = 1 << 20
	file, err := fsys.Open(path)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	data, err = io.ReadAll(io.NewSectionReader(file, offset, chunkSize))
	return data, len(data) == chunkSize, errors.Join(err, ctx.Err())
}
