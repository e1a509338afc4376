package builtin

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

const timeFormat = "%Y%m%d%H%M.%S"

var fileOptions = slices.Concat(attributeOptions, []option{
	{name: "path", is: pathText, aliases: []string{"dest", "name"}}, {name: "state", is: text}, {name: "src", is: pathText},
	{name: "recurse", is: boolean, fallback: false}, {name: "force", is: boolean, fallback: false}, {name: "follow", is: boolean, fallback: true},
	{name: "_original_basename", is: text}, {name: "_diff_peek"},
	{name: "modification_time"}, {name: "modification_time_format", is: text, fallback: timeFormat},
	{name: "access_time"}, {name: "access_time_format", is: text, fallback: timeFormat},
})

// settleFile fills in the path and the state that the options leave to be inferred.
func (t *task) settleFile() {
	state, path := t.text("state"), t.text("path")
	if name := t.text("_original_basename"); name != "" && state != "link" && state != "absent" && isDir(path) {
		path = join(path, name)
		t.options["path"] = path
	}
	if t.has("state") {
		return
	}
	switch n, _ := look(path); {
	case n.exists():
		t.options["state"] = n.state()
	case t.flag("recurse"):
		t.options["state"] = "directory"
	default:
		t.options["state"] = "file"
	}
}

func runFile(ctx context.Context, t *task) (r result, err error) {
	t.settleFile()
	state := t.text("state")
	if !t.has("path") || t.flag("recurse") && state != "directory" || t.has("src") != (state == "link") {
		return nil, errors.New("the options do not go together")
	}
	n, err := lookToWrite(t.text("path"))
	if err != nil {
		return nil, err
	}
	if t.flag("follow") && (state == "file" || state == "directory") {
		n, err = n.follow()
		if err != nil {
			return nil, err
		}
	}
	changes := diff{}
	changes.note("path", n.path, n.path)
	if n.state() != state && state != "file" {
		changes.note("state", n.state(), state)
	}

	var writes kind.List
	r = result{"path": n.path, "diff": result(changes)}
	switch state {
	case "file":
		writes, err = t.planFile(n, changes)
	case "directory":
		writes, err = t.planDirectory(n, changes)
	case "link":
		r = result{"dest": n.path, "src": t.text("src"), "diff": result(changes)}
		writes, err = t.planLink(n, changes)
	case "absent":
		r["state"] = state
		writes, err = planRemoval(n, changes)
		if !n.exists() {
			delete(r, "diff")
		}
	default:
		err = errors.New("this state is not served")
	}
	if err != nil {
		return nil, err
	}
	if t.core == core220 && !t.diff {
		delete(r, "diff")
	}
	r["changed"] = len(writes) > 0
	if err := t.write(ctx, writes, nil); err != nil {
		return nil, err
	}
	return describe(r, n.path), nil
}

// planAttributes gives a file or a directory the task's mode and owners.
func (t *task) planAttributes(n node, changes diff) (kind.List, error) {
	next, err := t.wanted(n.attributes(), n.is(unix.S_IFDIR), changes)
	switch {
	case err != nil || next == n.attributes():
		return nil, err
	case !n.is(unix.S_IFDIR) && !n.is(unix.S_IFREG) || n.hasExtendedAttributes():
		return nil, errors.New("the path is of a special type, or has extended attributes")
	}
	return kind.List{&kind.Mode{Common: kind.Common{Path: n.path}, Attrs: next.spec()}}, nil
}

func (t *task) planFile(n node, changes diff) (kind.List, error) {
	if n.state() != "file" {
		return nil, errors.New("the path is not a plain file")
	}
	return t.planAttributes(n, changes)
}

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

func (t *task) planLink(n node, changes diff) (writes kind.List, err error) {
	target := t.text("src")
	dir, _ := filepath.Split(n.path)
	leadsTo := join(dir, target)
	if n.exists() && !n.is(unix.S_IFLNK) || strings.HasSuffix(n.path, "/") || !isDir(dir+".") {
		return nil, errors.New("something else stands at the path, or its directory is missing")
	}
	if !exists(leadsTo) && (t.flag("follow") || !t.flag("force")) {
		return nil, errors.New("the link's target is missing")
	}

	link, now := &kind.Link{Common: kind.Common{Path: n.path}, Target: target}, n.attributes()
	if old, _ := os.Readlink(n.path); old != target {
		if n.exists() {
			changes.note("src", old, target)
		}
		now, err = newAttributes(n.path, 0o777)
		if err != nil {
			return nil, err
		}
		link.Owner, link.Group = now.spec().Owner, now.spec().Group
		writes = kind.List{link}
	}
	switch {
	case !t.setsAttributes():
		return writes, nil
	case t.check && writes != nil, t.has("mode") && !t.flag("follow"):
		return nil, errors.New("the attributes of this link are not served")
	case t.flag("follow"):
		real, err := realPath(leadsTo)
		if err != nil {
			return nil, errors.New("the link's target cannot be reached")
		}
		reached, err := look(real)
		if err != nil {
			return nil, err
		}
		more, err := t.planAttributes(reached, changes)
		return append(writes, more...), err
	}
	next, err := t.wanted(now, false, changes)
	if next != now {
		link.Owner, link.Group = next.spec().Owner, next.spec().Group
		writes = kind.List{link}
	}
	return writes, err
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
