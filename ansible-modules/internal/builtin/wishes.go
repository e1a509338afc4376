package builtin

import (
	"fmt"
	"os"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/record"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// These functions say what a task that has succeeded, by either route, wants to stay true.

// A subject is the path that a task is about, as it stands after the task.
type subject struct {
	kind.Common
	info os.FileInfo
	// attrs has those that the task sets.
	attrs kind.Attrs
	write kind.Write
}

// subject returns false if nothing stands at the path, or it is one of the task's scratch files.
func (t *task) subject(path string, follow bool) (s subject, ok bool) {
	s.Path, s.write.Sensitive = record.Resolve(path), t.noLog
	if t.has("validate") {
		s.write.Validate = "validated %s" // a claim only notes that there is a validator, and none runs
	}
	if resolved, err := realPath(path); err == nil && follow {
		s.Path = resolved
	}
	if scratch, _ := t.internal["tmpdir"].(string); path == "" || path[0] == '~' || scratch != "" && strings.HasPrefix(s.Path+"/", record.Resolve(scratch)+"/") {
		return subject{}, false
	}
	info, err := os.Lstat(s.Path)
	if err != nil {
		return s, false
	}
	wanted := kind.Attrs{Owner: t.text("owner"), Group: t.text("group")}
	if t.has("mode") {
		wanted.Mode = kind.Perm(fmt.Sprint(t.options["mode"]))
	}
	s.info, s.attrs = info, record.Attributes(info, wanted)
	return s, true
}

func (s subject) wholeFile() kind.Spec {
	return &kind.File{Common: s.Common, Attrs: s.attrs, Source: s.Path, Write: s.write}
}

func (s subject) attributes() record.Wish {
	if s.attrs == (kind.Attrs{}) {
		return nil
	}
	return record.Wish{&kind.Mode{Common: s.Common, Attrs: s.attrs}}
}

func fileWishes(t *task) []record.Wish {
	t.settleFile()
	state := t.text("state")
	s, found := t.subject(t.text("path"), state != "link" && state != "absent" && t.flag("follow"))
	switch {
	case state == "absent" && !found && s.Path != "":
		s.State = kind.Absent
		return []record.Wish{{&kind.File{Common: s.Common}}}
	case !found:
		return nil
	case s.info.Mode()&os.ModeSymlink != 0:
		target, _ := os.Readlink(s.Path)
		link := record.Wish{&kind.Link{Common: s.Common, Target: target, Owner: s.attrs.Owner, Group: s.attrs.Group}}
		if !t.flag("follow") {
			return []record.Wish{link}
		}
		reached, _ := t.subject(s.Path, true)
		return []record.Wish{{&kind.Link{Common: s.Common, Target: target}}, reached.attributes()}
	case state == "directory":
		return []record.Wish{{&kind.Dir{Common: s.Common, Attrs: s.attrs}}}
	case t.has("_original_basename"): // copy and template send this when the content is right already
		return []record.Wish{{s.wholeFile()}}
	}
	return []record.Wish{s.attributes()}
}

// copyWishes leaves out a file that is only written when it is missing.
func copyWishes(t *task) []record.Wish {
	s, found := t.subject(t.copyDestination(), true)
	if !found || !t.flag("force") || !s.info.Mode().IsRegular() {
		return nil
	}
	return []record.Wish{{s.wholeFile()}}
}

func lineWishes(t *task) []record.Wish {
	s, found := t.subject(t.text("path"), true)
	if !found {
		return nil
	}
	s.State = t.text("state")
	part, present := kind.Part{Write: s.write}, s.State == kind.Present
	var ways record.Wish
	if t.has("regexp") && !t.noLog { // a pattern is recorded in clear
		line := &kind.Line{Common: s.Common, Part: part, Regexp: t.text("regexp")}
		if present {
			line.Line, line.Backrefs, line.OnMultiple = t.text("line"), t.flag("backrefs"), "last"
			if t.flag("firstmatch") {
				line.OnMultiple = "first"
			}
		}
		ways = append(ways, line)
	}
	if t.has("line") && !t.flag("backrefs") {
		ways = append(ways, &kind.Line{Common: s.Common, Part: part, Line: t.text("line"), Match: "exact"})
	}
	s.State = ""
	if present && !t.flag("backrefs") {
		return []record.Wish{append(ways, s.watchedFile()), s.attributes()}
	}
	return []record.Wish{ways, s.attributes()}
}

func blockWishes(t *task) []record.Wish {
	s, found := t.subject(t.text("path"), true)
	if !found {
		return nil
	}
	content := t.text("block")
	block := &kind.Block{Common: s.Common, Part: kind.Part{Write: s.write}, Marker: t.text("marker"), Content: &content}
	if t.text("state") == "absent" || content == "" {
		block.State, block.Content = kind.Absent, nil
	}
	var ways record.Wish
	if t.text("marker_begin") == "BEGIN" && t.text("marker_end") == "END" && (!t.noLog || block.Marker == defaultMarker) {
		ways = append(ways, block)
	}
	if block.Wanted() {
		ways = append(ways, s.watchedFile())
	}
	return []record.Wish{ways, s.attributes()}
}

func replaceWishes(t *task) []record.Wish {
	s, found := t.subject(t.text("path"), true)
	if !found {
		return nil
	}
	return []record.Wish{{s.watchedFile()}, s.attributes()}
}

// watchedFile stands in for an edit that no kind can express.
func (s subject) watchedFile() kind.Spec {
	return record.IfUnclaimed{File: &kind.File{Common: s.Common, Source: s.Path, Write: s.write}}
}
