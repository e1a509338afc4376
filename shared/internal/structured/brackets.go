package structured

import (
	"slices"
	"strings"
)

// addInBrackets appends entries to a mapping in braces that has some already.
// They are set apart as the last one is, or else by a comma and gap.
func (s source) addInBrackets(parent *node, entries []string, gap string) []splice {
	written := parent.written()
	last := written[len(written)-1]
	if !s.startsLine(last.key.start) {
		if len(written) > 1 {
			between := s.text[written[len(written)-2].end:last.key.start]
			gap = between[len(strings.TrimRight(between, blanks)):]
		}
		return []splice{insertion(last.end, ","+gap+strings.Join(entries, ","+gap))}
	}
	gap = "\n" + s.indent(last.key.start)
	text := gap + strings.Join(entries, ","+gap)
	switch {
	case !s.endsInComment(last):
		return []splice{insertion(last.end, ","+text)}
	case s.commaAfter(last) >= 0:
		return []splice{insertion(s.lineEnd(last.end), text+",")}
	}
	return []splice{insertion(last.end, ","), insertion(s.lineEnd(last.end), text)}
}

// fillBrackets puts text into a mapping in braces that has no entries.
func (s source) fillBrackets(parent *node, text string) []splice {
	inside := span{parent.start + 1, parent.end - 1}
	if !isBlank(s.at(inside)) {
		inside.end = inside.start // A comment stays.
	}
	return []splice{{span: inside, text: text}}
}

// removeInBrackets is layout.remove for a mapping in braces.
func (s source) removeInBrackets(parent *node, empty string) []splice {
	entries := parent.children
	if !slices.ContainsFunc(entries, (*node).stays) {
		first, last := entries[0], entries[len(entries)-1]
		if strings.Contains(s.text[parent.start:first.key.start]+s.text[last.end:parent.end], "#") {
			return []splice{deletion(first.key.start, max(last.end, s.commaAfter(last)+1))}
		}
		return []splice{{span: parent.span, text: empty, verbatim: true}}
	}
	var splices []splice
	for from := 0; from < len(entries); from++ {
		if entries[from].stays() {
			continue
		}
		to := from
		for to+1 < len(entries) && entries[to+1].gone() {
			to++
		}
		if to+1 < len(entries) {
			splices = append(splices, s.removeBefore(entries[from], entries[to], entries[to+1]))
		} else {
			splices = append(splices, s.removeAfter(entries[from-1], entries[from], entries[to])...)
		}
		from = to
	}
	return splices
}

// removeBefore takes out the entries from first to last, which next follows.
func (s source) removeBefore(first, last, next *node) splice {
	if s.startsLine(first.key.start) && s.startsLine(next.key.start) && s.commaAfter(last) >= 0 {
		return deletion(s.lineStart(first.key.start), s.nextLine(last.end))
	}
	return deletion(first.key.start, next.key.start)
}

// removeAfter takes out the entries from first to last, which end a mapping.
func (s source) removeAfter(previous, first, last *node) []splice {
	commented := s.endsInComment(last) || strings.Contains(s.text[previous.end:first.key.start], "#")
	if !commented || !s.startsLine(first.key.start) {
		return []splice{deletion(previous.end, last.end)}
	}
	lines := deletion(s.lineStart(first.key.start), s.nextLine(last.end))
	if !s.endsInComment(last) && !isBlank(strings.TrimLeft(s.restOfLine(last.end), ", \t")) {
		lines = deletion(first.key.start, max(last.end, s.commaAfter(last)+1)) // The brace is on this line.
	}
	if comma := s.commaAfter(previous); comma >= 0 && s.commaAfter(last) < 0 {
		return []splice{deletion(comma, comma+1), lines}
	}
	return []splice{lines}
}

// commaAfter returns the offset of the comma on an entry's last line, or -1.
func (s source) commaAfter(n *node) int {
	if at := s.skip(n.end, blanks); s.text[at] == ',' {
		return at
	}
	return -1
}

func (s source) endsInComment(n *node) bool { return s.text[s.skip(n.end, blanks+",")] == '#' }

func (s source) spansLines(n *node) bool { return strings.Contains(s.at(n.span), "\n") }

func spellEach(nodes []*node, spell func(*node) string) []string {
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		texts[i] = spell(n)
	}
	return texts
}
