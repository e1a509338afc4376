// Package install finds what was installed together with this program.
package install

import (
	"os"
	"path/filepath"
)

// Dir returns the folder of this program's real file.
func Dir() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	self, err = filepath.EvalSymlinks(self)
	return filepath.Dir(self), err
}

// Lib returns a folder of lib/ensure, given the Dir beside which lib is.
func Lib(dir, name string) string { return filepath.Join(dir, "..", "lib", "ensure", name) }
