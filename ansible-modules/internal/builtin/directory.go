package builtin

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

func (t *task) planDirectory(n node, changes diff) (writes kind.List, err error) {
	switch {
	case !n.exists():
		return t.planNewDirectories(n.path, changes)
	case !n.is(unix.S_IFDIR):
		return nil, errors.New("the path is not a directory")
	}
	writes, err = t.planAttributes(n, changes)
	if err != nil || !t.flag("recurse") {
		return writes, err
	}
	members, err := walk(n.path, nil)
	if err != nil {
		return nil, err
	}
	for _, member := range members {
		if state := member.state(); state != "file" && state != "directory" {
			return nil, errors.New("the directory holds links")
		}
		more, err := t.planAttributes(member, diff{})
		if err != nil {
			return nil, err
		}
		writes = append(writes, more...)
	}
	return writes, nil
}

// planNewDirectories gives the task's attributes to each parent that it creates too.
func (t *task) planNewDirectories(path string, changes diff) (writes kind.List, err error) {
	fresh, err := newAttributes(path, 0o777)
	if err != nil {
		return nil, err
	}
	if t.check {
		changes = diff{}
	}
	next, err := t.wanted(fresh, true, changes)
	if err != nil {
		return nil, err
	}
	for dir := filepath.Clean(path); !exists(dir); dir = filepath.Dir(dir) {
		writes = slices.Insert(writes, 0, kind.Spec(&kind.Dir{Common: kind.Common{Path: dir}, Attrs: next.spec()}))
	}
	if len(writes) > 1 && (next.mode&0o2000 != 0 || next.mode&0o700 != 0o700) {
		return nil, errors.New("the mode of a new parent would affect what is made in it")
	}
	return writes, nil
}

func planRemoval(n node, changes diff) (kind.List, error) {
	absent := kind.Common{Path: n.path, State: kind.Absent}
	switch {
	case !n.exists():
		return nil, nil
	case n.is(unix.S_IFLNK):
		return kind.List{&kind.Link{Common: absent}}, nil
	case !n.is(unix.S_IFDIR):
		return kind.List{&kind.File{Common: absent}}, nil
	}
	members, err := walk(n.path, nil)
	directories, files := []string{}, []string{}
	for _, member := range members {
		if isDir(member.path) {
			directories = append(directories, member.path)
		} else {
			files = append(files, member.path)
		}
	}
	changes["before"].(result)["path_content"] = result{"directories": directories, "files": files}
	return kind.List{&kind.Dir{Common: absent, Recursive: true}}, err
}

// maxMembers bounds a directory that is planned whole, in memory.
const maxMembers = 2000

// walk appends a directory's members in the disk's order, and then those of each directory in it.
func walk(dir string, found []node) ([]node, error) {
	opened, err := os.Open(dir)
	if err != nil {
		return nil, errors.New("a directory cannot be read")
	}
	names, err := opened.Readdirnames(-1)
	opened.Close()
	if err != nil || len(found)+len(names) > maxMembers {
		return nil, errors.New("the directory is too large")
	}
	first := len(found)
	for _, name := range names {
		member, err := look(join(dir, name))
		if err != nil {
			return nil, err
		}
		found = append(found, member)
	}
	for _, member := range found[first:] {
		if member.is(unix.S_IFDIR) && err == nil {
			found, err = walk(member.path, found)
		}
	}
	return found, err
}
