package structured

import (
	"encoding/json"
	"errors"
	"strings"
)

type jsonLayout struct {
	source
	// unit is one level of indentation, and colon follows a name.
	unit, colon string
	// oneLine is set for a document that has entries and no line breaks.
	oneLine bool
}

func parseJSON(s source) (layout, *node, error) {
	l := &jsonLayout{source: s, unit: "  ", colon: ": "}
	if isBlank(s.text) {
		return l, &node{shape: mapping, bracketed: true}, nil
	}
	if fault, failed := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(s.text), new(json.RawMessage))); failed {
		return nil, nil, s.errorf(int(fault.Offset)-1, "this is not valid JSON: %v", fault)
	}
	decoder := json.NewDecoder(strings.NewReader(s.text))
	decoder.UseNumber()
	root, err := l.read(decoder)
	if err != nil {
		return nil, nil, err
	}
	if root.shape == mapping && len(root.children) > 0 {
		first := root.children[0]
		l.oneLine = !s.spansLines(root)
		if colon := s.text[first.key.end:first.start]; !strings.Contains(colon, "\n") {
			l.colon = colon
		}
		if s.startsLine(first.key.start) {
			l.unit = strings.TrimPrefix(s.indent(first.key.start), s.indent(root.start))
		}
	}
	return l, root, nil
}

func (l *jsonLayout) read(decoder *json.Decoder) (*node, error) {
	n := &node{}
	n.start = l.skip(int(decoder.InputOffset()), whitespace+",:")
	token, err := decoder.Token()
	switch token {
	case json.Delim('['):
		n.shape, n.bracketed = list, true
		err = l.readChildren(decoder, n)
	case json.Delim('{'):
		n.shape, n.bracketed = mapping, true
		err = l.readChildren(decoder, n)
	default:
		n.value = token
	}
	n.end = int(decoder.InputOffset())
	return n, err
}

func (l *jsonLayout) readChildren(decoder *json.Decoder, parent *node) error {
	for decoder.More() {
		item, err := l.read(decoder)
		if err != nil {
			return err
		}
		if parent.shape == list {
			parent.children = append(parent.children, item)
			continue
		}
		entry, err := l.read(decoder)
		if err != nil {
			return err
		}
		name, _ := item.value.(string)
		entry.named(name, name).key = item.span
		if first := parent.child(name); first != nil {
			return l.repeated(first, entry)
		}
		parent.append(entry)
	}
	_, err := decoder.Token()
	return err
}

func (l *jsonLayout) extent(_, entry *node) (span, error) { return entry.span, nil }

func (l *jsonLayout) replace(_ Key, _, old, value *node) (splice, error) {
	if value.shape == scalar {
		return splice{span: old.span, text: scalarJSON(value.value)}, nil
	}
	oneLine := !l.startsLine(old.key.start) && !l.spansLines(old) || len(old.children) > 0 && !l.spansLines(old)
	return splice{span: old.span, text: l.spell(value, l.indent(old.key.start), oneLine)}, nil
}

func (l *jsonLayout) add(key Key, parent *node, entries []*node) []splice {
	written := parent.written()
	if len(written) > 0 {
		last := written[len(written)-1]
		indent, oneLine := l.indent(last.key.start), !l.startsLine(last.key.start)
		return l.addInBrackets(parent, spellEach(entries, func(n *node) string { return l.spellEntry(n, indent, oneLine) }), l.gap())
	}
	if parent.start == parent.end {
		return []splice{insertion(0, l.spell(parent, "", false)+"\n")}
	}
	oneLine := l.oneLine || len(key) > 0 && !l.startsLine(parent.key.start)
	return []splice{{span: parent.span, text: l.spell(parent, l.indent(parent.start), oneLine)}}
}

func (l *jsonLayout) remove(parent *node, empty string) []splice {
	splices := l.removeInBrackets(parent, empty)
	if empty == "" && splices[0].span == parent.span {
		splices[0].end = l.nextLine(parent.end)
	}
	return splices
}

// gap follows a comma within a line.
func (l *jsonLayout) gap() string {
	if strings.HasSuffix(l.colon, " ") {
		return " "
	}
	return ""
}

func (l *jsonLayout) spellEntry(n *node, indent string, oneLine bool) string {
	return quoteJSON(n.name) + l.colon + l.spell(n, indent, oneLine)
}

func (l *jsonLayout) spell(n *node, indent string, oneLine bool) string {
	opening, closing, spell := "{", "}", l.spellEntry
	switch n.shape {
	case scalar:
		return scalarJSON(n.value)
	case list:
		opening, closing, spell = "[", "]", l.spell
	}
	inner := indent + l.unit
	parts := spellEach(n.children, func(c *node) string { return spell(c, inner, oneLine) })
	if oneLine || len(parts) == 0 {
		return opening + strings.Join(parts, ","+l.gap()) + closing
	}
	return opening + "\n" + inner + strings.Join(parts, ",\n"+inner) + "\n" + indent + closing
}
