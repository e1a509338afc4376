package precedence

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
)

const maxNesting = 32

// endings are tried in this order, and only the first that exists is read.
var endings = []string{"", ".yml", ".yaml", ".json"}

// VarsDir is a group_vars or host_vars folder. It need not exist.
type VarsDir struct {
	Path    string
	endings []string
	entries []string
	// folded has the entries in lower case. It spares most names a system call, on any kind of file system.
	folded map[string]bool
}

// openVarsDir lists the folder.
func openVarsDir(path string) (*VarsDir, error) {
	entries, err := os.ReadDir(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return nil, err
	}
	d := &VarsDir{Path: path, endings: endings, folded: map[string]bool{}}
	for _, entry := range entries {
		d.entries = append(d.entries, entry.Name())
		d.folded[strings.ToLower(entry.Name())] = true
	}
	return d, nil
}

// filesFirst returns the folder as a role reads it: there main.yml hides main/.
func (d *VarsDir) filesFirst() *VarsDir {
	role := *d
	role.endings = slices.Concat(endings[1:], endings[:1])
	return &role
}

// Files returns the files of a host or group, in the order in which they apply.
func (d *VarsDir) Files(name string) ([]string, error) {
	found := d.candidates(name)
	if len(found) == 0 {
		return nil, nil
	}
	return walk(found[0], 0, func(string, string) {})
}

// candidates returns the entries that are named for a host or group, best first.
func (d *VarsDir) candidates(name string) []string {
	if len(d.entries) == 0 || strings.HasPrefix(name, "/") {
		return nil
	}
	var found []string
	for _, ending := range d.endings {
		if top, _, _ := strings.Cut(name+ending, "/"); d.folded[strings.ToLower(top)] {
			path := filepath.Join(d.Path, name+ending)
			if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
				found = append(found, path)
			}
		}
	}
	return found
}

// walk returns path itself, or the files that count in that folder. It tells skip of each that does not, and why.
func walk(path string, depth int, skip func(path, reason string)) ([]string, error) {
	entries, err := os.ReadDir(path)
	switch {
	case errors.Is(err, syscall.ENOTDIR):
		return []string{path}, nil
	case err != nil:
		return nil, err
	case depth == maxNesting:
		return nil, fmt.Errorf("%s: folders are nested more than %d deep; does a link lead back to its own folder?", path, maxNesting)
	}
	var files []string
	for _, entry := range entries {
		if isHiddenOrBackup(entry.Name()) {
			continue
		}
		inner, extension := filepath.Join(path, entry.Name()), filepath.Ext(entry.Name())
		switch info, err := os.Stat(inner); {
		case errors.Is(err, fs.ErrNotExist):
			skip(inner, "it is a broken link")
		case err != nil:
			return nil, err
		case info.IsDir() && extension != "":
			skip(inner, "Ansible skips a folder with a dot in its name")
		case info.IsDir():
			nested, err := walk(inner, depth+1, skip)
			if err != nil {
				return nil, err
			}
			files = append(files, nested...)
		case info.Mode().IsRegular() && slices.Contains(endings, extension):
			files = append(files, inner)
		default:
			skip(inner, "expected the extension .yml, .yaml or .json, or none")
		}
	}
	return files, nil
}

func isHiddenOrBackup(name string) bool { return name[0] == '.' || strings.HasSuffix(name, "~") }

// VarsDirsIn returns the paths of the vars folders that dir holds.
func VarsDirsIn(dir string) []string {
	var found []string
	for _, name := range []string{"group_vars", "host_vars"} {
		if document.IsDir(filepath.Join(dir, name)) {
			found = append(found, filepath.Join(dir, name))
		}
	}
	return found
}
