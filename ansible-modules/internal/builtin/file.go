package builtin

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

const timeFormat = "%Y%m%d%H%M.%S"

var fileOptions = slices.Concat(attributeOptions, []option{
	{name: "path", is: pathText, aliases: []string{"dest", "name"}}, {name: "state", is: text}, {name: "src", is: pathText},
	{name: "recurse", is: boolean, fallback: false}, {name: "force", is: boolean, fallback: false}, {name: "follow", is: boolean, fallback: true},
	{name: "_original_basename", is: text}, {name: "_diff_peek", is: boolean},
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
	isNull := t.given["state"] && !t.has("state")
	t.settleFile()
	state := t.text("state")
	if isNull || !t.has("path") || t.flag("recurse") && state != "directory" || t.has("src") != (state == "link") {
		return nil, errors.New("the options do not go together")
	}
	if t.has("_diff_peek") {
		return peek(t.text("path"))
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
	if t.core >= core219 && !t.diff {
		delete(r, "diff")
	}
	r["changed"] = len(writes) > 0
	if err := t.write(ctx, writes, nil); err != nil {
		return nil, err
	}
	return describe(r, n.path), nil
}

// peek tells an action that is about to show a diff whether the file is text.
func peek(path string) (result, error) {
	var start []byte
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("the path is not a plain file")
	}
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		start, _ = io.ReadAll(io.LimitReader(file, 8192))
	}
	return describe(result{"path": path, "changed": false, "appears_binary": slices.Contains(start, 0)}, path), nil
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
