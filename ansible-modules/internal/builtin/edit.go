package builtin

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/builtin/internal/pattern"
	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// maxRead bounds a file that is held in memory.
const maxRead = 32 << 20

// editOptions are those of the modules that edit text.
var editOptions = slices.Concat(attributeOptions, []option{
	{name: "path", is: pathText, aliases: []string{"dest", "destfile", "name"}},
	{name: "backup", is: boolean, fallback: false}, {name: "validate", is: text},
})

// A document is a file that a module edits.
type document struct {
	node
	text string
}

// openDocument reads the task's file, which may be missing only under create.
func (t *task) openDocument() (d document, err error) {
	d.node, err = lookToWrite(t.text("path"))
	if err != nil {
		return d, err
	}
	if d.is(unix.S_IFLNK) && t.setsAttributes() {
		return d, errors.New("attributes through a symlink are not served")
	}
	d.node, err = d.follow()
	switch {
	case err != nil:
		return d, err
	case !d.exists() && t.flag("create") && t.text("state") == "present" && strings.Contains(d.path, "/") && !strings.HasSuffix(d.path, "/"):
		return d, nil
	case !d.is(unix.S_IFREG):
		return d, errors.New("the path is not a plain file")
	}
	data, err := input.ReadFile(d.path, maxRead)
	if err != nil {
		return d, errors.New("the file is unreadable, or too large")
	}
	d.text = string(data)
	// Releases differ in what they take for a line end, and in whether they keep it.
	if !utf8.Valid(data) || hasOddLineEnd(d.text) {
		return d, errors.New("the file is not UTF-8 with Unix line ends")
	}
	return d, nil
}

func hasOddLineEnd(text string) bool {
	return strings.ContainsAny(text, "\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029")
}

// An edit is what a module makes of a document.
type edit struct {
	text    string
	changed bool
	msg     string
}

// save writes an edit and the task's attributes. It completes the edit's
// message, and returns the changes of attributes.
func (t *task) save(ctx context.Context, d document, e *edit) (changes diff, err error) {
	changes = diff{}
	now := d.attributes()
	if !d.exists() {
		now, err = newAttributes(d.path, 0o666)
	}
	switch {
	case err != nil:
		return nil, err
	case !d.exists() && !e.changed, hasOddLineEnd(e.text):
		return nil, errors.New("the edit leaves no file, or one with other line ends")
	case !d.exists() && t.check:
		return changes, nil
	}
	next, err := t.wanted(now, false, changes)
	if err != nil {
		return nil, err
	}
	var writes kind.List
	if e.changed {
		writes, err = t.planContent(d.node, next)
	} else {
		writes, err = t.planAttributes(d.node, diff{})
	}
	if err != nil {
		return nil, err
	}
	if next != now {
		if e.changed {
			e.msg += " and "
		}
		e.changed, e.msg = true, e.msg+"ownership, perms or SE linux context changed"
	}
	return changes, t.write(ctx, writes, d.replacement(e.text))
}

// replacement is refused if the file no longer is the one that was edited, so
// that no other writer's line is lost.
func (d document) replacement(text string) content {
	return content{int64(len(text)), fmt.Sprintf("%x", sha256.Sum256([]byte(text))), func() (io.ReadCloser, error) {
		now, _ := look(d.path)
		data, _ := input.ReadFile(d.path, maxRead)
		if now.attributes() != d.attributes() || string(data) != d.text {
			return nil, errStale
		}
		return io.NopCloser(strings.NewReader(text)), nil
	}}
}

// report saves an edit, and returns the result that lineinfile and blockinfile share.
func (t *task) report(ctx context.Context, d document, e edit) (result, error) {
	attributes, err := t.save(ctx, d, &e)
	if err != nil {
		return nil, err
	}
	headed := func(changes diff, what string) result {
		header := t.text("path") + " (" + what + ")"
		changes["before_header"], changes["after_header"] = header, header
		return result(changes)
	}
	text := diff{"before": "", "after": ""}
	if t.diff {
		text = diff{"before": d.text, "after": e.text}
	}
	r := result{"changed": e.changed, "msg": e.msg, "diff": []any{headed(text, "content"), headed(attributes, "file attributes")}}
	if t.check && !d.exists() {
		r["diff"] = result(text)
	}
	return r, nil
}

// lineMatches returns the indexes of the lines, with their ends, in which a pattern is found.
func (t *task) lineMatches(source string, lines []string) (p *pattern.Pattern, indexes []int, err error) {
	p, err = pattern.Compile(source, pattern.Flags{Bytes: t.core < core220})
	if err != nil {
		return nil, nil, err
	}
	for i, line := range lines {
		match, err := p.Search(line)
		if err != nil {
			return nil, nil, err
		}
		if match != nil {
			indexes = append(indexes, i)
		}
	}
	return p, indexes, nil
}

// endLine returns text with a line end.
func endLine(text string) string { return strings.TrimSuffix(text, "\n") + "\n" }

// checkEditOptions refuses an unknown state, and options that are empty or exclude each other.
func (t *task) checkEditOptions(exclusive ...[2]string) error {
	if state := t.text("state"); state != "present" && state != "absent" {
		return errors.New("the state is unknown")
	}
	for _, pair := range exclusive {
		if t.given[pair[0]] && t.given[pair[1]] || t.options[pair[0]] == "" || t.options[pair[1]] == "" {
			return fmt.Errorf("%s or %s is empty, or both are given", pair[0], pair[1])
		}
	}
	return nil
}
