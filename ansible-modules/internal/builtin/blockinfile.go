package builtin

import (
	"context"
	"errors"
	"slices"
	"strings"
)

const defaultMarker = "# {mark} ANSIBLE MANAGED BLOCK"

var blockinfileOptions = slices.Concat(editOptions, []option{
	{name: "state", is: text, fallback: "present"}, {name: "block", is: text, fallback: "", aliases: []string{"content"}},
	{name: "marker", is: text, fallback: defaultMarker},
	{name: "marker_begin", is: text, fallback: "BEGIN"}, {name: "marker_end", is: text, fallback: "END"},
	{name: "insertafter", is: text}, {name: "insertbefore", is: text}, {name: "create", is: boolean, fallback: false},
	{name: "append_newline", is: boolean, fallback: false}, {name: "prepend_newline", is: boolean, fallback: false},
	{name: "encoding", fallback: "utf-8", since: core220},
})

func (t *task) markers() (begin, end string) {
	mark := func(option string) string { return strings.ReplaceAll(t.text("marker"), "{mark}", t.text(option)) }
	return mark("marker_begin"), mark("marker_end")
}

func runBlockinfile(ctx context.Context, t *task) (result, error) {
	if err := t.checkEditOptions([2]string{"insertafter", "insertbefore"}); err != nil {
		return nil, err
	}
	begin, end := t.markers()
	if begin == end || strings.ContainsAny(begin+end, "\\\n") {
		return nil, errors.New("the markers are equal, or hold a backslash or a line end")
	}
	d, err := t.openDocument()
	if err != nil {
		return nil, err
	}
	lines, at, err := t.cutBlock(slices.Collect(strings.Lines(d.text)), begin+"\n", end+"\n")
	if err != nil {
		return nil, err
	}

	present := t.text("state") == "present"
	above, block, below := strings.Join(lines[:at], ""), "", strings.Join(lines[at:], "")
	if present && t.text("block") != "" {
		block = begin + "\n" + endLine(t.text("block")) + end + "\n"
	}
	if above != "" {
		above = endLine(above)
		if present && t.flag("prepend_newline") && endLine(lines[at-1]) != "\n" {
			above += "\n"
		}
	}
	if below != "" && present && t.flag("append_newline") && below[0] != '\n' {
		below = "\n" + below
	}

	e := edit{text: above + block + below, changed: true}
	switch {
	case !d.exists():
		e.msg = "File created"
	case e.text == d.text:
		e.changed = false
	case block == "":
		e.msg = "Block removed"
	default:
		e.msg = "Block inserted"
	}
	return t.report(ctx, d, e)
}

// cutBlock removes the old block, and says where the new one goes.
func (t *task) cutBlock(lines []string, begin, end string) (rest []string, at int, err error) {
	at = len(lines)
	source := t.text("insertafter") + t.text("insertbefore")
	switch {
	case t.text("insertbefore") == "BOF":
		at = 0
	case source != "" && t.text("insertafter") != "EOF":
		p, anchors, err := t.lineMatches(source, lines)
		if err != nil {
			return nil, 0, err
		}
		if p.Multiline {
			return nil, 0, errors.New("an anchor of several lines is not served")
		}
		if anchors != nil {
			at = anchors[len(anchors)-1]
			if t.has("insertafter") {
				at++
			}
		}
	}

	begins := indexesWhere(lines, func(line string) bool { return line == begin })
	ends := indexesWhere(lines, func(line string) bool { return line == end })
	if begins == nil || ends == nil {
		return lines, at, nil
	}
	from, to := begins[len(begins)-1], ends[len(ends)-1]
	return slices.Delete(lines, min(from, to), max(from, to)+1), min(from, to), nil
}
