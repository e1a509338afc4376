package plugin

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/account"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

const programPrefix = "ensure-kind-"

// Names also come from state files, so they are checked before they reach a path.
var validName = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)

// A missingError is fs.ErrNotExist in words of its own.
type missingError string

func (e missingError) Error() string { return string(e) }
func (missingError) Unwrap() error   { return fs.ErrNotExist }

func findInPrograms(programs map[string]string, name string) (string, error) {
	path := programs[programPrefix+name]
	if !filepath.IsAbs(path) {
		return "", missingError(programPrefix + name + " was not delivered to this host")
	}
	return checkProgram(path)
}

func findInDirs(dirs []string, name string) (string, error) {
	if !validName.MatchString(name) {
		return "", missingError("no plugin can have that name")
	}
	if len(dirs) == 0 {
		return "", missingError(fmt.Sprintf("no plugin folder is set in which to look for %s (see %s)", programPrefix+name, EnvPath))
	}
	var others []string
	for _, dir := range dirs {
		dir, err := account.Absolute(dir)
		if err != nil {
			return "", fmt.Errorf("plugin folder: %w", err)
		}
		path := filepath.Join(dir, programPrefix+name)
		program, err := checkProgram(path)
		switch {
		case err == nil:
			return program, nil
		case !errors.Is(err, fs.ErrNotExist):
			return "", fmt.Errorf("plugin %s: %w", name, err)
		}
		others = append(others, namesIn(dir)...)
	}
	message := fmt.Sprintf("there is no %s in %s", programPrefix+name, strings.Join(dirs, " or "))
	if near := option.Suggest(name, others); near != "" {
		message += fmt.Sprintf("; did you mean %q?", near)
	}
	return "", missingError(message)
}

func namesIn(dir string) (names []string) {
	entries, _ := os.ReadDir(dir) // only for a suggestion
	for _, entry := range entries {
		if name, ok := strings.CutPrefix(entry.Name(), programPrefix); ok {
			names = append(names, name)
		}
	}
	return names
}

// checkProgram returns the path, free of symlinks, of a plugin that is fit to run.
func checkProgram(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
		return "", fmt.Errorf("%s is not an executable file", path)
	}
	program, err := filepath.EvalSymlinks(path)
	if err != nil || os.Geteuid() != 0 {
		return program, err
	}
	dir, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return "", err
	}
	for _, route := range []string{path, dir, program} {
		if err := onlyRootWrites(route); err != nil {
			return "", fmt.Errorf("root does not run a program that other users could replace, and %w", err)
		}
	}
	return program, nil
}

// onlyRootWrites checks path and every folder above it. A sticky folder such
// as /tmp passes, since others cannot replace what root has in it.
func onlyRootWrites(path string) error {
	for path = filepath.Clean(path); ; path = filepath.Dir(path) {
		info, err := os.Lstat(path)
		if err != nil {
			return err
		}
		mode := info.Mode()
		exempt := mode&fs.ModeSymlink != 0 || mode.IsDir() && mode&fs.ModeSticky != 0
		switch uid := int(info.Sys().(*syscall.Stat_t).Uid); {
		case uid != 0:
			return fmt.Errorf("%s belongs to %s", path, account.UserName(uid))
		case mode&0o022 != 0 && !exempt:
			return fmt.Errorf("%s has mode %04o", path, mode.Perm())
		case path == "/":
			return nil
		}
	}
}
