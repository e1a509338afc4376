package builtin

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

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
		if n.exists() && dir == "" {
			return nil, errors.New("the module would replace a link that has no directory in its path by way of /")
		}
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
		resolved, err := realPath(leadsTo)
		if err != nil {
			return nil, errors.New("the link's target cannot be reached")
		}
		reached, err := look(resolved)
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
