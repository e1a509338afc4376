package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// add puts a new key after the last one of its section, in the style of its
// neighbours. A new section goes at the end, after a blank line.
func (d *document) add(o outline, at kind.Address, value string) {
	added := entry{key: at["key"], separator: o.separatorFor(at), value: value}
	if value == "" {
		added.separator = trimRight(added.separator)
	}
	section := fold(at, at["section"])
	for _, s := range slices.Backward(o.others) {
		if s.section == section {
			added.indent = s.indent
			d.insert(s.last+1, added.String())
			return
		}
	}
	place := 0
	switch header, exists := o.headers[section]; {
	case section == "":
		for place < len(d.lines) && isComment(d.lines[place].text) {
			place++
		}
	case exists:
		place = header + 1
	default:
		if len(d.lines) > 0 {
			d.insert(len(d.lines), "")
		}
		d.insert(len(d.lines), "["+at["section"]+"]")
		place = len(d.lines)
	}
	d.insert(place, added.String())
}

// separatorFor follows the last key of the section, or else of the file,
// without the padding that aligns it.
func (o outline) separatorFor(at kind.Address) string {
	if at["separator"] != "" {
		return at["separator"]
	}
	section, model := fold(at, at["section"]), ""
	for _, s := range slices.Backward(o.others) {
		if s.separator != "" && s.section == section {
			model = s.separator
			break
		}
		model = cmp.Or(model, s.separator)
	}
	switch {
	case trim(model) == ":" && !strings.ContainsAny(at["key"], blanks+":"):
		return ": "
	case model == "=":
		return "="
	}
	return " = "
}

// dropIfEmpty removes a header that has no key and no comment left, with the
// blank line that set it apart.
func (d *document) dropIfEmpty(header int) {
	if header < 0 || !strings.HasSuffix(trim(d.lines[header].text), "]") {
		return
	}
	next := header + 1
	for d.isBlank(next) {
		next++
	}
	atEnd := next == len(d.lines)
	if !atEnd {
		if _, isHeader := parseHeader(d.lines[next].text); !isHeader {
			return
		}
	}
	d.delete(header)
	if d.isBlank(header) {
		d.delete(header)
	} else if atEnd && d.isBlank(header-1) {
		d.delete(header - 1)
	}
}
