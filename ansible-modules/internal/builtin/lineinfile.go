package builtin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

var lineinfileOptions = slices.Concat(editOptions, []option{
	{name: "state", is: text, fallback: "present"}, {name: "line", is: text, aliases: []string{"value"}},
	{name: "regexp", is: text, aliases: []string{"regex"}}, {name: "search_string", is: text},
	{name: "insertafter", is: text}, {name: "insertbefore", is: text},
	{name: "backrefs", is: boolean, fallback: false}, {name: "create", is: boolean, fallback: false}, {name: "firstmatch", is: boolean, fallback: false},
	{name: "encoding", fallback: "utf-8", since: core220},
})

func runLineinfile(ctx context.Context, t *task) (result, error) {
	if err := t.checkEditOptions([2]string{"insertafter", "insertbefore"}, [2]string{"regexp", "search_string"}, [2]string{"backrefs", "search_string"}); err != nil {
		return nil, err
	}
	present, selects := t.text("state") == "present", t.has("regexp") || t.has("search_string")
	if !t.has("line") && (present || !selects) || t.flag("backrefs") && !t.has("regexp") {
		return nil, errors.New("a required option is missing")
	}
	d, err := t.openDocument()
	if err != nil {
		return nil, err
	}
	lines := slices.Collect(strings.Lines(d.text))
	selected, err := t.selectedLines(lines)
	if err != nil {
		return nil, err
	}

	var e edit
	if present {
		lines, e.msg, err = t.putLine(lines, selected)
	} else {
		lines, e.msg = removeLines(lines, selected)
	}
	if err != nil {
		return nil, err
	}
	e.text, e.changed = strings.Join(lines, ""), e.msg != ""
	r, err := t.report(ctx, d, e)
	if err != nil {
		return nil, err
	}
	r["backup"] = ""
	if !present {
		r["found"] = len(selected)
	}
	return r, nil
}

// selectedLines returns the lines that regexp or search_string finds, else those that equal line.
func (t *task) selectedLines(lines []string) (indexes []int, err error) {
	switch {
	case t.has("regexp"):
		_, indexes, err = t.lineMatches(t.text("regexp"), lines)
		return indexes, err
	case t.has("search_string"):
		return indexesWhere(lines, func(line string) bool { return strings.Contains(line, t.text("search_string")) }), nil
	}
	return indexesWhere(lines, t.isTheLine), nil
}

func (t *task) isTheLine(line string) bool { return strings.TrimSuffix(line, "\n") == t.text("line") }

func indexesWhere(lines []string, test func(string) bool) (indexes []int) {
	for i, line := range lines {
		if test(line) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func removeLines(lines []string, doomed []int) (kept []string, msg string) {
	for _, i := range doomed {
		lines[i] = ""
	}
	if len(doomed) > 0 {
		msg = fmt.Sprintf("%d line(s) removed", len(doomed))
	}
	return lines, msg
}

// pick returns the first or the last of some lines, as the task says.
func (t *task) pick(indexes []int) int {
	if t.flag("firstmatch") {
		return indexes[0]
	}
	return indexes[len(indexes)-1]
}

// putLine replaces a line or adds one. Its message is empty if it changes nothing.
func (t *task) putLine(lines []string, selected []int) (edited []string, msg string, err error) {
	line := t.text("line")
	if strings.Contains(line, "\n") {
		return nil, "", errors.New("a line that holds a line end is not served")
	}
	anchor, err := t.anchorLine(lines)
	if err != nil {
		return nil, "", err
	}

	at := -1
	if len(selected) > 0 && (t.has("regexp") || t.has("search_string")) {
		at = t.pick(selected)
		if t.flag("backrefs") {
			line, err = t.expandLine(lines[at])
		}
	} else {
		searched := lines
		if anchor >= 0 && t.flag("firstmatch") { // the search for the line itself ends at the anchor
			searched = lines[:anchor]
		}
		if equal := indexesWhere(searched, t.isTheLine); equal != nil {
			at = equal[len(equal)-1]
		}
	}
	switch {
	case err != nil:
		return nil, "", err
	case at >= 0 && lines[at] != endLine(line):
		lines[at] = endLine(line)
		return lines, "line replaced", nil
	case at >= 0 || t.flag("backrefs"):
		return lines, "", nil
	case t.text("insertbefore") == "BOF" || t.text("insertafter") == "BOF":
		at = 0
	case anchor < 0:
		at = len(lines)
		if at > 0 {
			lines[at-1] = endLine(lines[at-1])
		}
	case t.has("insertbefore"):
		at = anchor
	case anchor+1 < len(lines) && t.isTheLine(lines[anchor+1]):
		return lines, "", nil
	default:
		at = anchor + 1
	}
	return slices.Insert(lines, at, line+"\n"), "line added", nil
}

// anchorLine returns the line beside which a new one goes, or -1. The line itself is never an anchor.
func (t *task) anchorLine(lines []string) (int, error) {
	source := t.text("insertafter") + t.text("insertbefore")
	if source == "" || source == "BOF" || t.text("insertafter") == "EOF" {
		return -1, nil
	}
	_, anchors, err := t.lineMatches(source, lines)
	anchors = slices.DeleteFunc(anchors, func(i int) bool { return t.isTheLine(lines[i]) })
	if len(anchors) == 0 {
		return -1, err
	}
	return t.pick(anchors), nil
}

func (t *task) expandLine(matched string) (string, error) {
	p, _, err := t.lineMatches(t.text("regexp"), nil)
	if err != nil {
		return "", err
	}
	match, err := p.Search(matched)
	if err != nil {
		return "", err
	}
	return match.Expand(t.text("line"))
}
