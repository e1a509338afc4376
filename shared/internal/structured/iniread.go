package structured

import (
	"fmt"
	"strings"
)

type iniReader struct {
	*iniLayout
	root, section *node
	splitter      splitter
	// previous is the last key of the section, or nil.
	previous *node
}

func parseINI(s source, d dialect) (layout, *node, error) {
	r := iniReader{iniLayout: &iniLayout{source: s, dialect: d}, root: &node{shape: mapping}}
	r.section = r.root
	for offset := 0; offset < len(s.text); offset = max(r.splitter.done, s.nextLine(offset)) {
		start := s.skip(offset, blanks)
		switch line := s.restOfLine(start); {
		case isBlank(line) || isINIComment(line) || d.name == mysql && line[0] == '!':
		case line[0] == '[':
			if err := r.readHeader(start); err != nil {
				return nil, nil, err
			}
		default:
			r.readEntry(start)
		}
	}
	return r.iniLayout, r.root, nil
}

func isINIComment(line string) bool {
	line = strings.TrimLeft(line, blanks)
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, ";")
}

func (r *iniReader) readHeader(start int) error {
	line := r.restOfLine(start)
	closing := 0
	for closing < len(line) && (line[closing] != ']' || !isBlank(line[closing+1:]) && !isINIComment(line[closing+1:])) {
		closing++
	}
	if closing == len(line) {
		return r.errorf(start, "this is not valid INI: a line that starts with [ must be a [section] and nothing else")
	}
	name := strings.Trim(line[1:closing], blanks)
	id := folded(r.foldSection, name)
	r.section, r.previous = r.root.child(id), nil
	if r.section == nil {
		r.section = (&node{shape: mapping, key: span{start, start + closing}}).named(name, id)
		r.root.append(r.section)
	} else if r.section.shape != mapping {
		return r.errorf(start, "the section %q has the name of the key on line %d", name, r.line(r.section.key.start))
	}
	st := r.splitter.next(r.source, start, start, true)
	r.section.statements = append(r.section.statements, st)
	if r.firstHeader == nil {
		r.firstHeader = &st
	}
	if st.lead > 0 {
		r.lastHeader = &st
	}
	return nil
}

// separator returns the index of a line's = or :, or -1. A colon counts only
// after one word and before a space, since keys such as fruit:model hold one.
func (d dialect) separator(line string) int {
	at := strings.IndexAny(line, "=:")
	if d.name == "" && at > 0 && line[at] == ':' && !strings.ContainsAny(strings.TrimRight(line[:at], blanks), blanks) && isBlank(line[at+1:min(at+2, len(line))]) {
		return at
	}
	return strings.IndexByte(line, '=')
}

func (r *iniReader) readEntry(start int) {
	line := r.restOfLine(start)
	n := &node{key: span{start, start + r.valueEnd(line)}}
	n.span = span{n.key.end, n.key.end}
	if at := r.separator(line); at >= 0 && start+at < n.key.end {
		n.key.end = start + len(strings.TrimRight(line[:at], blanks))
		n.start = r.skip(start+at+1, blanks)
		n.end = r.endOfValue(n)
		raw := r.at(n.span)
		n.value, n.readings = r.meaning(raw), func() []any { return r.readings(raw) }
		r.model = n
	} else {
		n.value, n.readings = true, func() []any { return nil } // A key alone is a switch.
	}
	n.statements = []statement{r.splitter.next(r.source, start, n.end, false)}
	fold := r.foldKey
	if r.section == r.root {
		fold = r.foldSection
	}
	n.named(r.at(n.key), folded(fold, r.at(n.key)))
	r.checkDoubtful(n)
	r.previous = n
	r.record(n)
}

// endOfValue follows a value over the lines that continue it.
func (r *iniReader) endOfValue(n *node) int {
	end := n.start + r.valueEnd(r.restOfLine(n.start))
	depth := len(r.indent(n.key.start))
	for next := r.nextLine(end); next < len(r.text); next = r.nextLine(next) {
		line, value := r.restOfLine(next), r.at(span{n.start, end})
		escaped := (len(value)-len(strings.TrimRight(value, `\`)))%2 == 1
		switch {
		case (r.name == "" || r.name == systemd) && isINIComment(line), r.name == "" && isBlank(line):
			continue
		case r.backslash && escaped:
		case r.name == php && strings.HasPrefix(value, `"`) && (strings.Count(value, `"`)-strings.Count(value, `\"`))%2 == 1:
		case r.name == "" && len(r.indent(next)) > depth && line[len(r.indent(next))] != '[' &&
			(escaped || isBlank(r.restOfLine(n.start)) || r.separator(strings.TrimLeft(line, blanks)) < 0):
		default:
			return end
		}
		end = next + r.valueEnd(line)
	}
	return end
}

// checkDoubtful freezes a key that readers disagree on, when the reader is not known.
func (r *iniReader) checkDoubtful(n *node) {
	if r.name != "" || r.previous == nil {
		return
	}
	switch {
	case strings.HasSuffix(r.at(r.previous.span), `\`):
		n.frozen = &obstacle{n.key.start, "is beside a line that ends in a backslash, which only some readers join to the next; use line for it"}
	case len(r.indent(n.key.start)) > len(r.indent(r.previous.key.start)):
		n.frozen = &obstacle{n.key.start, "is beside a line that is indented further than the key above, which some readers join to it; indent them alike"}
	default:
		return
	}
	r.previous.frozen = n.frozen
}

// record adds a key to its section. One that repeats is a list that cannot be
// edited, and no obstacle to editing other keys.
func (r *iniReader) record(n *node) {
	first := r.section.child(n.id)
	if first == nil {
		r.section.append(n)
		return
	}
	if first.shape == scalar {
		first.children = []*node{{value: first.value}}
		first.shape, first.value, first.readings = list, nil, nil
		first.frozen = &obstacle{n.key.start, fmt.Sprintf("is repeated: it is already set on line %d. "+
			"Remove one, or use line or block for a key that may repeat", r.line(first.key.start))}
	}
	first.children = append(first.children, n)
}
