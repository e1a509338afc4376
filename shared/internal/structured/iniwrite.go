package structured

import (
	"cmp"
	"slices"
	"strings"
)

type iniLayout struct {
	source
	dialect
	// model is the file's last key with a value, or nil.
	model *node
	// lastHeader is nil if no header has a statement above it.
	firstHeader, lastHeader *statement
}

func (l *iniLayout) extent(_, entry *node) (span, error) {
	return span{entry.key.end, l.lineEnd(entry.end)}, nil
}

func (l *iniLayout) replace(key Key, _, old, value *node) (splice, error) {
	if old.shape == mapping {
		return splice{}, l.errorf(old.key.start, "%s is a section; give the section, and then the key", key)
	}
	text, before := l.spell(value.value, l.at(old.span)), l.text[old.key.end:old.start]
	switch {
	case before == "":
		text = l.equalsLike(l.model) + text
	case text != "" && isBlank(l.restOfLine(old.start)) && (len(before) > 1 || before == ":") && !isBlank(before[len(before)-1:]):
		text = " " + text
	}
	if old.start == old.end && before != "" && !isBlank(l.restOfLine(old.end)) {
		text += " " // A comment follows.
	}
	return splice{span: old.span, text: text}, nil
}

// equalsLike returns a key's separator, without the padding that aligns it.
func (l *iniLayout) equalsLike(n *node) string {
	if n == nil {
		return l.equals
	}
	switch separator := l.text[n.key.end:n.start]; {
	case separator == "=":
		return separator
	case strings.Contains(separator, ":"):
		return ": "
	}
	return " = "
}

func (l *iniLayout) add(key Key, parent *node, entries []*node) []splice {
	body, tables := splitTables(entries)
	var splices []splice
	if len(body) > 0 {
		at, model := l.endOfBody(parent)
		indent := l.indentLike(model)
		if len(key) == 0 && !slices.Contains(parent.children, model) {
			indent = ""
		}
		splices = append(splices, insertion(at, l.spellBody(body, model, indent)))
	}
	sections := spellEach(tables, func(n *node) string {
		return "[" + n.name + "]\n" + l.spellBody(n.children, l.model, l.indentLike(l.model))
	})
	return append(splices, l.addSections(len(l.text), sections, len(body) > 0, l.lastHeader)...)
}

// endOfBody returns where a section's next key goes, and the key to imitate:
// the last of those that are indented least.
func (l *iniLayout) endOfBody(section *node) (offset int, model *node) {
	var own *node
	if len(section.statements) > 0 {
		offset = section.statements[len(section.statements)-1].end
	}
	for _, c := range section.written() {
		if c.shape == mapping {
			continue
		}
		if all := c.allStatements(); all[len(all)-1].end > offset {
			offset = all[len(all)-1].end
		}
		if c.start > c.key.end && (own == nil || len(l.indent(c.key.start)) <= len(l.indent(own.key.start))) {
			own = c
		}
	}
	if offset == 0 {
		offset = l.topOfFile(l.firstHeader)
	}
	return offset, cmp.Or(own, l.model)
}

func (l *iniLayout) indentLike(n *node) string {
	if n == nil {
		return l.keyIndent
	}
	return l.indent(n.key.start)
}

func (l *iniLayout) spellBody(entries []*node, model *node, indent string) string {
	return strings.Join(spellEach(entries, func(n *node) string {
		equals := l.equalsLike(model)
		if equals == ": " && strings.ContainsAny(n.name, blanks+":") {
			equals = " = "
		}
		return strings.TrimRight(indent+n.name+equals+l.spell(n.value, ""), blanks) + "\n"
	}), "")
}

func (l *iniLayout) remove(parent *node, _ string) []splice { return l.removeStatements(parent) }
