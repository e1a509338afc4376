// Package account finds users and groups. Without cgo, Go reads only the files
// in /etc, so names from LDAP or SSSD are asked of getent.
package account

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
)

// ErrUnknown is wrapped by the error for a name that this host does not know.
var ErrUnknown = errors.New("does not exist on this host")

// A Directory remembers the numbers that it has looked up. The zero value is
// ready, and is not for concurrent use.
type Directory struct{ ids map[[2]string]int }

// UID returns the number of a user that is given by name or number.
func (d *Directory) UID(name string) (int, error) {
	return d.id("user", name, func() string {
		if u, err := user.Lookup(name); err == nil {
			return u.Uid
		}
		return getent("passwd", name, 2)
	})
}

// GID returns the number of a group that is given by name or number.
func (d *Directory) GID(name string) (int, error) {
	return d.id("group", name, func() string {
		if g, err := user.LookupGroup(name); err == nil {
			return g.Gid
		}
		return getent("group", name, 2)
	})
}

func (d *Directory) id(what, name string, lookup func() string) (int, error) {
	if id, err := strconv.ParseUint(name, 10, 32); err == nil {
		return int(id), nil
	}
	if id, ok := d.ids[[2]string{what, name}]; ok {
		return id, nil
	}
	id, err := strconv.Atoi(lookup())
	if err != nil {
		return 0, fmt.Errorf("the %s %q %w", what, name, ErrUnknown)
	}
	if d.ids == nil {
		d.ids = map[[2]string]int{}
	}
	d.ids[[2]string{what, name}] = id
	return id, nil
}

// UserName returns the name of a user, or else its number.
func UserName(uid int) string {
	id := strconv.Itoa(uid)
	if u, err := user.LookupId(id); err == nil {
		return u.Username
	}
	return cmp.Or(getent("passwd", id, 0), id)
}

// GroupName returns the name of a group, or else its number.
func GroupName(gid int) string {
	id := strconv.Itoa(gid)
	if g, err := user.LookupGroupId(id); err == nil {
		return g.Name
	}
	return cmp.Or(getent("group", id, 0), id)
}

// Absolute expands a leading ~ or ~user, and puts the working directory before
// a relative path. It leaves ".." alone, whose meaning depends on symlinks.
func Absolute(path string) (string, error) {
	if name, ok := strings.CutPrefix(path, "~"); ok {
		name, rest, _ := strings.Cut(name, "/")
		dir := home(name)
		if dir == "" {
			return "", fmt.Errorf("cannot expand ~%s: no such home directory", name)
		}
		path = dir + "/" + rest
	}
	if !filepath.IsAbs(path) {
		dir, err := os.Getwd()
		if err != nil {
			return "", err
		}
		path = dir + "/" + path
	}
	if !strings.Contains(path+"/", "/../") {
		path = filepath.Clean(path)
	}
	return path, nil
}

func home(name string) string {
	if name == "" {
		if dir := os.Getenv("HOME"); dir != "" {
			return dir
		}
		name = UserName(os.Geteuid())
	}
	if u, err := user.Lookup(name); err == nil {
		return u.HomeDir
	}
	return getent("passwd", name, 5)
}

// getent returns one field of a record, or "".
func getent(database, key string, field int) string {
	out, err := exec.Command("getent", "--", database, key).Output()
	if fields := strings.Split(strings.TrimSpace(string(out)), ":"); err == nil && field < len(fields) {
		return fields[field]
	}
	return ""
}
