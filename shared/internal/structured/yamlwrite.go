package structured

import (
	"slices"
	"strings"
)

type yamlLayout struct {
	source
	root *node
	// unit is how far a mapping is indented below its key, and listIndent a list.
	unit, listIndent int
	// finish is where the first entry of an empty document goes.
	finish int
}

func spaces(count int) string { return strings.Repeat(" ", count) }

func (l *yamlLayout) extent(parent, entry *node) (span, error) {
	if parent.bracketed {
		return span{entry.key.end, entry.end}, nil
	}
	return span{entry.key.end, l.lineEnd(entry.end)}, nil
}

func (l *yamlLayout) replace(_ Key, parent, old, value *node) (splice, error) {
	extent, _ := l.extent(parent, old)
	column := l.column(old.key.start)
	style := yamlStyle{quote: l.quoteOf(old), flow: parent.bracketed}
	head, lines := style.inline(value), ""
	if !parent.bracketed && (!old.bracketed || old.shape == mapping && len(old.children) == 0) {
		style.literal = style.quote == 0 && l.canEndLiteral(l.nextLine(old.end), column)
		head, lines = l.spell(value, column, style)
	}
	if old.shape == list && value.shape == list && isBlock(old) && lines != "" {
		lines = l.reuseItems(old, value, style)
	}
	before := l.text[old.key.end:old.start]
	if lines == "" && old.end > old.start && !isBlock(old) && !l.isBlockScalar(old) && !strings.Contains(before, "!") && before != "" {
		return splice{span: old.span, text: head}, nil
	}
	anchor, comment := l.keyLine(old, extent.end)
	if head != "" {
		head = " " + head
	}
	return splice{span: extent, text: anchor + head + comment + lines}, nil
}

// keyLine returns the anchor and the comment that follow an entry's colon, each
// with the space before it.
func (l *yamlLayout) keyLine(n *node, end int) (anchor, comment string) {
	before, _, _ := strings.Cut(l.text[n.key.end:n.start], "#")
	for word := range strings.FieldsSeq(before) {
		if word[0] == '&' {
			anchor = " " + word
		}
	}
	rest := l.text[n.end:end]
	if isBlock(n) || l.isBlockScalar(n) {
		rest = l.restOfLine(n.key.end)
	}
	if at := strings.IndexByte(rest, '#'); at >= 0 {
		comment = rest[len(strings.TrimRight(rest[:at], blanks)):]
	}
	return anchor, comment
}

// quoteOf returns the quote mark of a scalar or of a list's first item, or 0.
func (l *yamlLayout) quoteOf(n *node) byte {
	if n.shape == list && len(n.children) > 0 {
		n = n.children[0]
	}
	if n.shape == scalar && n.end > n.start && (l.text[n.start] == '"' || l.text[n.start] == '\'') {
		return l.text[n.start]
	}
	return 0
}

// canEndLiteral reports whether the text from offset on would stay outside a |
// block whose key is at column.
func (l *yamlLayout) canEndLiteral(offset, column int) bool {
	for ; offset < len(l.text); offset = l.nextLine(offset) {
		if indent := l.indent(offset); len(indent) > column || strings.Contains(indent, "\t") {
			return false
		}
		if !isBlank(l.restOfLine(offset)) {
			return true
		}
	}
	return !l.unended
}

// reuseItems spells a list in the place of a block list. An item that stays
// keeps its lines, with their comments.
func (l *yamlLayout) reuseItems(old, value *node, style yamlStyle) string {
	texts := map[string][]string{}
	from := l.lineEnd(old.key.end)
	for _, item := range old.children {
		meaning, to := Canonical(item.toValue()), max(from, l.lineEnd(item.end))
		if item.find(l.isBlockScalar) == nil {
			texts[meaning] = append(texts[meaning], l.text[from:to])
		}
		from = to
	}
	style.literal = false // A comment that is kept could run into the block.
	var out strings.Builder
	for _, item := range value.children {
		meaning := Canonical(item.toValue())
		if kept := texts[meaning]; len(kept) > 0 {
			out.WriteString(kept[0])
			texts[meaning] = kept[1:]
		} else {
			out.WriteString(l.spellItem(item, l.column(old.start), style))
		}
	}
	return out.String()
}

func (l *yamlLayout) add(key Key, parent *node, entries []*node) []splice {
	written := parent.written()
	isEmpty := len(written) == 0 && !parent.merges
	// An empty {} gives way to a block, unless it stands within brackets.
	opens := isEmpty && l.at(parent.span) == "{}" &&
		(len(parent.statements) > 0 && !l.startsLine(parent.start) || len(key) == 0 && l.restOfLine(l.lineStart(parent.start)) == "{}")
	flow := yamlStyle{flow: true}
	switch {
	case parent.bracketed && len(written) > 0:
		return l.addInBrackets(parent, spellEach(entries, flow.inlineEntry), " ")
	case parent.bracketed && !opens:
		return l.fillBrackets(parent, strings.Join(spellEach(entries, flow.inlineEntry), ", "))
	case isEmpty && len(key) > 0 && len(parent.statements) == 0:
		return []splice{insertion(parent.end, " "+flow.inline(parent))}
	}
	var splices []splice
	at, column := l.finish, 0
	switch {
	case !isEmpty:
		at, column = l.nextLine(parent.end), l.column(parent.start)
		if l.unended && at == len(l.text) && parent.find(func(n *node) bool { return l.isBlockScalar(n) && l.nextLine(n.end) == at }) != nil {
			at = l.lineStart(written[len(written)-1].key.start) // A line end after that block would join its value.
		}
	case len(key) > 0:
		at, column = l.nextLine(parent.end), l.column(parent.key.start)+l.unit
		if opens {
			splices = append(splices, deletion(parent.start-len(" "), parent.end))
		}
	case opens:
		at = l.nextLine(parent.end)
		splices = append(splices, deletion(parent.start, at))
	}
	style := yamlStyle{literal: l.canEndLiteral(at, column)}
	return append(splices, insertion(at, l.spellEntries(entries, column, style)[1:]+"\n"))
}

func (l *yamlLayout) remove(parent *node, empty string) []splice {
	if parent.bracketed {
		return l.removeInBrackets(parent, empty)
	}
	var splices []splice
	for _, c := range parent.children {
		if c.removed == nil {
			continue
		}
		lines := c.statements[0]
		if c.removed.withComments {
			lines.start = lines.lead
		}
		splices = append(splices, deletion(lines.start, lines.end))
	}
	switch {
	case empty == "" || parent.merges || slices.ContainsFunc(parent.children, (*node).stays):
	case parent == l.root:
		splices[0].text = empty + "\n"
	default:
		properties, _, _ := strings.Cut(l.restOfLine(parent.key.end), "#")
		splices = append(splices, insertion(parent.key.end+len(strings.TrimRight(properties, blanks)), " "+empty))
	}
	return splices
}

// spell returns a value whose key is at column: what stands on the key's line,
// and the lines below it, each after a line end.
func (l *yamlLayout) spell(n *node, column int, style yamlStyle) (head, lines string) {
	if header, lines, ok := style.block(n.value, spaces(column+l.unit)); ok {
		return header, lines
	}
	switch {
	case len(n.children) == 0:
		return style.inline(n), ""
	case n.shape == mapping:
		return "", l.spellEntries(n.children, column+l.unit, style)
	}
	return "", strings.Join(spellEach(n.children, func(item *node) string { return l.spellItem(item, column+l.listIndent, style) }), "")
}

func (l *yamlLayout) spellEntries(entries []*node, column int, style yamlStyle) string {
	return strings.Join(spellEach(entries, func(n *node) string {
		head, lines := l.spell(n, column, style)
		return strings.TrimSuffix("\n"+spaces(column)+style.name(n.name)+": "+head, " ") + lines
	}), "")
}

func (l *yamlLayout) spellItem(n *node, column int, style yamlStyle) string {
	dash := "\n" + spaces(column) + "- "
	if n.shape == mapping && len(n.children) > 0 {
		return dash + l.spellEntries(n.children, column+len("- "), style)[len(dash):]
	}
	return dash + style.inline(n)
}
