// Package config finds and parses the configuration files of one folder, by
// the rules of Terraform and OpenTofu.
package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
)

// maxFileSize is the size of the largest configuration file that is read.
const maxFileSize = 64 << 20

// Folder is the names of a folder's configuration files, in order.
type Folder []string

// List returns the configuration files of both tools in dir, less hidden ones.
// Editors' backups are left out by their endings.
func List(dir string) (Folder, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var names Folder
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && !strings.HasPrefix(name, ".") && extension(name) != "" {
			names = append(names, name)
		}
	}
	return names, nil
}

// ForTerraform returns the files that Terraform reads.
func (f Folder) ForTerraform() Folder {
	return slices.DeleteFunc(slices.Clone(f), IsTofu)
}

// ForOpenTofu returns the files that OpenTofu reads: x.tofu hides x.tf.
func (f Folder) ForOpenTofu() Folder {
	return slices.DeleteFunc(slices.Clone(f), func(name string) bool {
		ext := extension(name)
		twin := strings.TrimSuffix(name, ext) + strings.Replace(ext, ".tf", ".tofu", 1)
		_, hidden := slices.BinarySearch(f, twin)
		return hidden && twin != name
	})
}

// IsTofu reports whether only OpenTofu reads the file.
func IsTofu(name string) bool {
	return strings.HasPrefix(extension(name), ".tofu")
}

// isOverride reports whether the file amends the blocks of other files.
func isOverride(path string) bool {
	stem := strings.TrimSuffix(filepath.Base(path), extension(path))
	return stem == "override" || strings.HasSuffix(stem, "_override")
}

// IsJSON reports whether the file is in HCL's JSON syntax.
func IsJSON(path string) bool {
	return strings.HasSuffix(path, ".json")
}

func extension(name string) string {
	for _, ext := range []string{".tf", ".tf.json", ".tofu", ".tofu.json"} {
		if strings.HasSuffix(name, ext) {
			return ext
		}
	}
	return ""
}

// ReadFile returns the bytes of a regular file of at most maxFileSize.
func ReadFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	return input.ReadFile(path, maxFileSize)
}
