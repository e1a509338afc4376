package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/precedence"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/source"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/terraform"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
)

// scriptName is the name of the link that Ansible is given.
const scriptName = "ensure-inventory"

// scriptFolder returns where the script belongs: in the one folder that has group_vars or host_vars, else in the first.
func scriptFolder(sourceDirs []string) (string, error) {
	var withVars []string
	for _, dir := range sourceDirs {
		if len(precedence.VarsDirsIn(dir)) > 0 && !slices.ContainsFunc(withVars, func(other string) bool { return document.SameFile(dir, other) }) {
			withVars = append(withVars, dir)
		}
	}
	if len(withVars) > 1 {
		return "", fmt.Errorf("both %s and %s have vars folders, and Ansible reads only those beside the script; merge them, or choose with --dir", withVars[0], withVars[1])
	}
	return slices.Concat(withVars, sourceDirs, []string{"."})[0], nil
}

// installScript writes a config that lists the sources, and the link. It succeeds if both are already as they should
// be, and replaces no config. A workspace applies to the sources that are Terraform projects.
func installScript(dir, program string, sources []string, workspace string) (changed bool, err error) {
	text, err := configText(dir, sources, workspace)
	if err != nil {
		return false, err
	}
	path := filepath.Join(dir, source.ConfigName)
	existing, err := input.ReadFile(path, document.MaxSettingsSize)
	missing := errors.Is(err, fs.ErrNotExist)
	if !missing && !bytes.Equal(existing, text) {
		return false, cmp.Or(err, fmt.Errorf("%s already exists with other content; edit it, and run init there with no sources", path))
	}
	changed, err = linkScript(dir, program)
	if err != nil || !missing {
		return changed, err
	}
	return true, os.WriteFile(path, text, 0o666)
}

// linkScript makes the script in dir lead to the program. It replaces only a link that leads nowhere, as one from
// another machine does.
func linkScript(dir, program string) (changed bool, err error) {
	link := filepath.Join(dir, scriptName)
	switch {
	case document.SameFile(link, program):
		return false, nil
	case exists(link):
		return false, fmt.Errorf("%s already exists and is not this program; remove it first", link)
	}
	if err := os.Remove(link); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	return true, os.Symlink(program, link)
}

func configText(dir string, sources []string, workspace string) ([]byte, error) {
	base, err := realPath(dir)
	if err != nil {
		return nil, err
	}
	var list value.List
	for _, source := range sources {
		path := source // a list of hosts stays as it is
		if parent, err := realPath(filepath.Dir(source)); err == nil && exists(source) {
			path, err = filepath.Rel(base, filepath.Join(parent, filepath.Base(source)))
			if err != nil {
				return nil, err
			}
		}
		if workspace != "" && terraform.IsProject(source) {
			list = append(list, &value.Map{Entries: []value.Entry{{Key: "terraform", Value: path}, {Key: "workspace", Value: workspace}}})
		} else {
			list = append(list, path)
		}
	}
	return append([]byte("---\n"), value.TidyYAML(&value.Map{Entries: []value.Entry{{Key: "version", Value: value.Int("1")}, {Key: "sources", Value: &list}}})...), nil
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// calledPath returns the path by which the program was called, with its last link not followed.
func calledPath(calledAs string) string {
	if path, err := exec.LookPath(calledAs); err == nil {
		return path
	}
	return calledAs
}
