package builtin

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A node is what stands at a path. The zero stat means that nothing does.
type node struct {
	path string
	unix.Stat_t
}

// look does not follow a symlink in the last place.
func look(path string) (node, error) {
	n := node{path: path}
	if err := unix.Lstat(path, &n.Stat_t); err != nil && !errors.Is(err, unix.ENOENT) {
		return n, fmt.Errorf("the path cannot be read: %w", err)
	}
	return n, nil
}

// follow returns what a symlink leads to, which must exist.
func (n node) follow() (node, error) {
	if !n.is(unix.S_IFLNK) {
		return n, nil
	}
	target, err := realPath(n.path)
	if err != nil {
		return n, errors.New("the path is a symlink that leads nowhere")
	}
	return look(target)
}

func realPath(path string) (string, error) {
	if !filepath.IsAbs(path) {
		dir, err := unix.Getwd()
		if err != nil {
			return "", err
		}
		path = dir + "/" + path
	}
	return filepath.EvalSymlinks(path)
}

// exists follows symlinks.
func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// join keeps both parts as they are written.
func join(dir, name string) string {
	switch {
	case strings.HasPrefix(name, "/") || dir == "":
		return name
	case strings.HasSuffix(dir, "/"):
		return dir + name
	}
	return dir + "/" + name
}

func (n node) exists() bool { return n.Mode != 0 }

func (n node) is(fileType int) bool { return int(n.Mode&unix.S_IFMT) == fileType }

func (n node) attributes() attributes {
	return attributes{mode: int(n.Mode & 0o7777), uid: int(n.Uid), gid: int(n.Gid)}
}

// state is Ansible's word for the node's type.
func (n node) state() string {
	switch {
	case !n.exists():
		return "absent"
	case n.is(unix.S_IFLNK):
		return "link"
	case n.is(unix.S_IFDIR):
		return "directory"
	case n.Nlink > 1:
		return "hard"
	}
	return "file"
}

// describe adds what Ansible tells of the path of a result, if it leads anywhere.
func describe(r result, path string) result {
	if n, err := look(path); err == nil && exists(path) {
		a := n.attributes()
		r["uid"], r["gid"], r["owner"], r["group"] = a.uid, a.gid, users.nameOrID(a.uid), groups.nameOrID(a.gid)
		r["mode"], r["state"], r["size"] = formatMode(a.mode), n.state(), n.Size
	}
	return r
}

// lookToWrite is look for a path that a task may change. It refuses those that
// Ansible and the engine might read as different places.
func lookToWrite(path string) (node, error) {
	parts := strings.Split(strings.TrimPrefix(path, "./"), "/")
	if slices.Contains(parts, "..") || slices.Contains(parts, ".") || strings.Contains(path, "$") || strings.HasPrefix(path, "~") {
		return node{}, errors.New("the path is not in its plain form")
	}
	if strings.HasSuffix(path, "/") {
		if bare, err := look(strings.TrimRight(path, "/")); err != nil || bare.exists() && !bare.is(unix.S_IFDIR) {
			return node{}, errors.New("the path ends in a slash, and is no directory")
		}
	}
	return look(path)
}

// hasExtendedAttributes includes ACLs.
func (n node) hasExtendedAttributes() bool {
	size, _ := unix.Llistxattr(n.path, nil)
	return size > 0
}

// linkedFor is how long a new hard link may be the engine's own, made to replace the file
// for another task. Ansible's module would then lose that task's edit.
var linkedFor = 250 * time.Millisecond

// checkReplaceable refuses a file that Ansible and the engine replace in different ways.
func (n node) checkReplaceable() error {
	a := n.attributes()
	switch {
	case n.Nlink > 1 && time.Since(time.Unix(n.Ctim.Unix())).Abs() < linkedFor:
		time.Sleep(linkedFor / 50)
		return errStale
	case n.Nlink > 1 || a.mode&0o7000 != 0 || n.hasExtendedAttributes():
		return errors.New("the file has other hard links, a special mode or extended attributes")
	case os.Geteuid() != 0 && (a.uid != os.Geteuid() || a.gid != os.Getegid()):
		return errors.New("the file belongs to another user or group")
	}
	parent, err := existingParent(n.path)
	if err == nil && (parent.Dev != n.Dev || parent.hasExtendedAttributes()) {
		return errors.New("the file is a mount point, or its directory has extended attributes")
	}
	return err
}

func existingParent(path string) (node, error) {
	for {
		path = filepath.Dir(filepath.Clean(path))
		n, err := look(path)
		if err != nil {
			return n, err
		}
		if n.exists() {
			return n.follow()
		}
	}
}

// newAttributes returns those of a path that is about to be created with these permissions.
func newAttributes(path string, permissions int) (attributes, error) {
	parent, err := existingParent(path)
	if err != nil {
		return attributes{}, err
	}
	if parent.Mode&unix.S_ISGID != 0 || parent.hasExtendedAttributes() {
		return attributes{}, errors.New("the directory passes on its group or an ACL")
	}
	return attributes{mode: permissions &^ umask(), uid: os.Geteuid(), gid: os.Getegid()}, nil
}

func umask() int {
	mask := unix.Umask(0o077)
	unix.Umask(mask)
	return mask
}
