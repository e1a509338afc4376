package structured

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// A yamlCursor turns lines and columns, in rising order, into offsets.
type yamlCursor struct {
	text                 string
	offset, line, column int
}

func (c *yamlCursor) seek(line, column int) int {
	for c.offset < len(c.text)-1 && (c.line < line || c.line == line && c.column < column) {
		r, size := utf8.DecodeRuneInString(c.text[c.offset:])
		c.offset += size
		c.column++
		if r == '\n' {
			c.line, c.column = c.line+1, 1
		}
	}
	return c.offset
}

// skipComments passes white space, comments and the bytes in also.
func (s source) skipComments(offset int, also string) int {
	for {
		offset = s.skip(offset, whitespace+also)
		if offset == len(s.text) || s.text[offset] != '#' {
			return offset
		}
		offset = s.nextLine(offset)
	}
}

// commentsAbove returns where the comments and blank lines above a line start.
func (s source) commentsAbove(offset int) int {
	for offset > 0 {
		above := s.lineStart(offset - 1)
		if line := strings.TrimLeft(s.text[above:offset], whitespace); line != "" && line[0] != '#' {
			break
		}
		offset = above
	}
	return offset
}

// skipProperties passes a node's anchor and tag, to where its content starts.
func (s source) skipProperties(y *yaml.Node, offset int, empty bool) int {
	anchor, tagged := y.Anchor, y.Style&yaml.TaggedStyle != 0
	for {
		next := min(s.skipComments(offset, ""), len(s.text)-1)
		switch {
		case anchor != "" && strings.HasPrefix(s.text[next:], "&"+anchor):
			offset, anchor = next+len("&")+len(anchor), ""
		case tagged && s.text[next] == '!':
			offset, tagged = next+strings.IndexAny(s.text[next:], whitespace), false
		case empty:
			return offset
		default:
			return next
		}
	}
}

// scalarEnd returns where the text of a scalar ends, before any line end.
func (s source) scalarEnd(y *yaml.Node, start int) int {
	switch {
	case y.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0:
		return s.quotedEnd(start)
	case y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0:
		return s.pass(start, y.Value)
	}
	end := s.lineEnd(s.pass(s.lineEnd(start), y.Value))
	// Lines of spaces that are indented beyond the block's are content too.
	for range strings.Count(strings.TrimRight(y.Value[len(strings.TrimRight(y.Value, whitespace)):], "\n"), "\n") {
		end = s.lineEnd(min(s.nextLine(end), len(s.text)-1))
	}
	if header, _, _ := strings.Cut(s.restOfLine(start), "#"); strings.Contains(header, "+") {
		for next := s.nextLine(end); next < len(s.text) && isBlank(s.restOfLine(next)); next = s.nextLine(end) {
			end = s.lineEnd(next)
		}
	}
	return end
}

func (s source) quotedEnd(start int) int {
	quote := s.text[start]
	for at := start + 1; at < len(s.text)-1; at++ {
		switch c := s.text[at]; {
		case quote == '"' && c == '\\', quote == '\'' && c == quote && s.text[at+1] == quote:
			at++
		case c == quote:
			return at + 1
		}
	}
	return len(s.text) - 1
}

// pass returns the offset after the text that spells value, which differs from
// it only in white space.
func (s source) pass(offset int, value string) int {
	if !strings.Contains(value, "\n") && strings.HasPrefix(s.text[offset:], value) {
		return offset + len(value)
	}
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(whitespace, r) }) {
		offset = min(s.skip(offset, whitespace)+len(word), len(s.text)-1)
	}
	return offset
}

func (s source) column(offset int) int { return offset - s.lineStart(offset) }

// isBlock reports whether a node of YAML text is a collection laid out by indentation.
func isBlock(n *node) bool {
	return n.shape != scalar && !n.bracketed && len(n.written()) > 0 && (n.frozen == nil || n.aliased) || n.merges && !n.bracketed
}

func (s source) isBlockScalar(n *node) bool {
	return n.shape == scalar && n.end > n.start && (s.text[n.start] == '|' || s.text[n.start] == '>')
}
