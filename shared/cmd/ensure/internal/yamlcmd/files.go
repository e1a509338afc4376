package yamlcmd

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// foreignFolders hold downloaded files, which are not the user's to fix.
var foreignFolders = []string{".git", ".terraform", ".terragrunt-cache", ".ansible", ".tox", ".venv", "node_modules"}

func validateGlobs(globs []string) error {
	for _, glob := range globs {
		if !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("--exclude %q is not a valid glob", glob)
		}
	}
	return nil
}

// findFiles lists each file once. A file that is named is always listed.
// Symlinks inside a folder are not followed, so --fix stays within it.
func findFiles(paths, exclude []string) (files []string, faults []error) {
	seen := map[string]bool{}
	add := func(path string) {
		identity, err := realPath(path)
		if err != nil {
			identity = path
		}
		if !seen[identity] {
			seen[identity] = true
			files = append(files, path)
		}
	}
	for _, root := range paths {
		if info, err := os.Stat(root); root == stdinPath || err != nil || !info.IsDir() {
			add(root) // reading it reports the fault
			continue
		}
		// The slash makes the walk enter a root that is a symlink.
		root = strings.TrimSuffix(root, "/") + "/"
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error { // never fails
			switch {
			case err != nil:
				faults = append(faults, err)
			case path == root:
			case entry.IsDir() && (slices.Contains(foreignFolders, entry.Name()) || isExcluded(root, path, exclude)):
				return fs.SkipDir
			case entry.Type().IsRegular() && isYAML(path) && !isExcluded(root, path, exclude):
				add(path)
			}
			return nil
		})
	}
	return files, faults
}

func isExcluded(root, path string, globs []string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		relative, _ := filepath.Rel(root, path) // the path is below the root
		return slices.ContainsFunc([]string{filepath.Base(path), relative, path}, func(name string) bool {
			return doublestar.MatchUnvalidated(filepath.Clean(glob), name)
		})
	})
}

func isYAML(path string) bool {
	if extension := strings.ToLower(filepath.Ext(path)); extension != "" {
		return extension == ".yml" || extension == ".yaml"
	}
	folders := strings.Split(filepath.Dir(path), "/")
	return !strings.HasSuffix(path, "~") && (slices.Contains(folders, "group_vars") || slices.Contains(folders, "host_vars"))
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}
