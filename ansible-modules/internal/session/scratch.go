package session

import (
	"io/fs"
	"os"
	"path/filepath"
)

// scratchActions do without a shell what Ansible does around each upload.
var scratchActions = map[string]func(path string, mode fs.FileMode) error{
	"make": func(path string, mode fs.FileMode) error {
		if err := os.MkdirAll(filepath.Dir(path), mode); err != nil {
			return err
		}
		return os.Mkdir(path, mode)
	},
	"permit": func(path string, mode fs.FileMode) error {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		return os.Chmod(path, info.Mode()|mode)
	},
	"remove": func(path string, _ fs.FileMode) error { return os.RemoveAll(path) },
}

func scratch(req request) error {
	for _, path := range req.Paths {
		if err := scratchActions[req.Action](path, fs.FileMode(req.Mode)); err != nil {
			return err
		}
	}
	return nil
}
