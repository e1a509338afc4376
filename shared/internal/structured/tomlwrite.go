package structured

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

type tomlLayout struct {
	source
	// equals and quote are those of the file's last entry and last text.
	equals string
	quote  byte
	// headerUnit indents a header for each parent, and keyUnit a key below its header.
	headerUnit, keyUnit string
	// lastHeader is nil if no header has a statement above it.
	firstHeader, lastHeader *statement
}

func checkTOMLValue(value any) error {
	if !allScalars(value, func(scalar any) bool { return scalar != nil }) {
		return errors.New("holds null, which TOML does not have")
	}
	fits := func(scalar any) bool {
		number, isNumber := scalar.(json.Number)
		_, err := number.Int64()
		return !isNumber || !isInteger(number) || err == nil
	}
	if !allScalars(value, fits) {
		return errors.New("holds an integer of more than the 64 bits that TOML allows")
	}
	return nil
}

func (l *tomlLayout) extent(_, entry *node) (span, error) {
	if entry.end > 0 {
		return entry.span, nil
	}
	all := entry.allStatements()
	for i, st := range all[1:] {
		if st.lead != all[i].end {
			return span{}, l.errorf(st.start, "%q goes on here after other keys, so it cannot be replaced as a whole; set its keys one by one", entry.name)
		}
	}
	return span{all[0].start, l.afterComments(all[len(all)-1].end)}, nil
}

// afterComments passes the comments at offset, unless they lead up to a statement.
func (l *tomlLayout) afterComments(offset int) int {
	end := offset
	for end < len(l.text) && l.text[l.skip(end, blanks)] == '#' {
		end = l.nextLine(end)
	}
	if end < len(l.text) && !isBlank(l.restOfLine(end)) {
		return offset
	}
	return end
}

func (l *tomlLayout) replace(key Key, parent, old, value *node) (splice, error) {
	if old.end > 0 {
		return splice{span: old.span, text: l.spellLike(old, value)}, nil
	}
	if _, err := l.extent(parent, old); err != nil {
		return splice{}, err
	}
	all := old.allStatements()
	var tables []*node
	switch {
	case value.shape == mapping && hasHeader(old):
		tables = []*node{value}
	case value.shape == list && old.shape == list:
		tables = value.children
	}
	if len(tables) == 0 || slices.ContainsFunc(tables, func(n *node) bool { return n.shape != mapping }) {
		return splice{}, l.errorf(all[0].start, "%s is written as tables, and this value cannot be; remove the key first", key)
	}
	header := old.find(hasHeader).statements[0]
	texts := spellEach(tables, func(table *node) string {
		return l.at(header.span) + l.spellBody(table.children, l.indent(header.start)+l.keyUnit, "")
	})
	return splice{span: span{all[0].start, all[len(all)-1].end}, text: strings.Join(texts, "\n")}, nil
}

// spellLike returns a value in the manner of the one that it replaces.
func (l *tomlLayout) spellLike(old, value *node) string {
	style, was := *l, l.at(old.span)
	if at := strings.IndexAny(was, `'"`); at >= 0 {
		style.quote = was[at]
	}
	number, isNumber := value.value.(json.Number)
	_, wasNumber := old.value.(json.Number)
	switch {
	case isNumber && wasNumber && isInteger(number) && strings.Contains(was, ".") && len(number) < 16:
		return string(number) + ".0" // A strict reader takes no integer for a float.
	case value.shape == list && old.shape == list && len(value.children) > 0 && l.spansLines(old):
		indent := l.indent(old.key.start)
		inner := l.indent(l.nextLine(old.start))
		if len(inner) <= len(indent) {
			inner = indent + "  "
		}
		return "[\n" + inner + strings.Join(spellEach(value.children, style.spell), ",\n"+inner) + ",\n" + indent + "]"
	}
	return style.spell(value)
}

func (l *tomlLayout) add(key Key, parent *node, entries []*node) []splice {
	switch {
	case parent.bracketed && len(parent.written()) > 0:
		return l.addInBrackets(parent, spellEach(entries, l.spellEntry), " ")
	case parent.bracketed:
		return l.fillBrackets(parent, " "+strings.Join(spellEach(entries, l.spellEntry), ", ")+" ")
	case parent.implicit && isInBody(parent):
		return l.addDotted(parent, entries)
	}
	body, tables := splitTables(entries)
	var splices []splice
	var sections []string
	if parent.implicit && len(body) > 0 {
		sections = l.spellTable(key, body)
	} else if len(body) > 0 {
		at, indent := l.endOfBody(parent)
		splices = append(splices, insertion(at, l.spellBody(body, indent, "")))
	}
	for _, table := range tables {
		sections = append(sections, l.spellTable(key.child(table.name), table.children)...)
	}
	at := len(l.text)
	if all := parent.allStatements(); len(key) > 0 {
		at = l.afterComments(all[len(all)-1].end)
	}
	return append(splices, l.addSections(at, sections, len(splices) > 0, l.lastHeader)...)
}

// addDotted adds to a table that dotted keys have made, in the same manner.
func (l *tomlLayout) addDotted(parent *node, entries []*node) []splice {
	last := lastInBody(parent)
	return []splice{insertion(last.statements[0].end, l.spellBody(entries, l.indent(last.key.start), l.at(parent.key)+"."))}
}

// endOfBody returns where a table's next key goes, and its indentation.
func (l *tomlLayout) endOfBody(table *node) (offset int, indent string) {
	switch last := lastInBody(table); {
	case last != nil:
		return last.statements[0].end, l.indent(last.key.start)
	case hasHeader(table):
		return table.statements[0].end, l.indent(table.statements[0].start) + l.keyUnit
	}
	return l.topOfFile(l.firstHeader), ""
}

// lastInBody returns the table's last key = value statement, or nil.
func lastInBody(table *node) (last *node) {
	for _, c := range table.written() {
		if c.implicit {
			c = lastInBody(c)
		}
		if c != nil && isInBody(c) && (last == nil || c.key.start > last.key.start) {
			last = c
		}
	}
	return last
}

func (l *tomlLayout) remove(parent *node, empty string) []splice {
	if parent.bracketed {
		return l.removeInBrackets(parent, empty)
	}
	return l.removeStatements(parent)
}

func splitTables(entries []*node) (body, tables []*node) {
	for _, n := range entries {
		if n.shape == mapping {
			tables = append(tables, n)
		} else {
			body = append(body, n)
		}
	}
	return body, tables
}

// spellTable returns a section for the table, and one for each table in it. One
// that holds only tables needs none.
func (l *tomlLayout) spellTable(key Key, entries []*node) []string {
	var sections []string
	body, tables := splitTables(entries)
	if len(body) > 0 || len(tables) == 0 {
		names := make([]string, len(key))
		for i, name := range key {
			names[i] = l.spellName(name)
		}
		indent := strings.Repeat(l.headerUnit, len(key)-1)
		sections = append(sections, indent+"["+strings.Join(names, ".")+"]\n"+l.spellBody(body, indent+l.keyUnit, ""))
	}
	for _, table := range tables {
		sections = append(sections, l.spellTable(key.child(table.name), table.children)...)
	}
	return sections
}

func (l *tomlLayout) spellBody(entries []*node, indent, prefix string) string {
	return strings.Join(spellEach(entries, func(n *node) string { return indent + prefix + l.spellEntry(n) + "\n" }), "")
}

func (l *tomlLayout) spellEntry(n *node) string { return l.spellName(n.name) + l.equals + l.spell(n) }

func (l *tomlLayout) spellName(name string) string {
	if name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-") == "" {
		return name
	}
	return l.spellText(name)
}

func (l *tomlLayout) spellText(text string) string {
	if l.quote == '\'' && isPrintable(text) && !strings.Contains(text, "'") {
		return "'" + text + "'"
	}
	return strings.ReplaceAll(quoteJSON(text), "\x7f", `\u007f`)
}

// spell returns a value on one line.
func (l *tomlLayout) spell(n *node) string {
	text, isText := n.value.(string)
	switch {
	case isText:
		return l.spellText(text)
	case n.shape == scalar:
		return scalarJSON(n.value)
	case n.shape == list:
		return "[" + strings.Join(spellEach(n.children, l.spell), ", ") + "]"
	case len(n.children) == 0:
		return "{}"
	}
	return "{ " + strings.Join(spellEach(n.children, l.spellEntry), ", ") + " }"
}
