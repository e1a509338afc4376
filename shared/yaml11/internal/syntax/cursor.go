package syntax

import "unicode/utf8"

// A Cursor converts the parser's lines and columns to byte offsets. Seeking
// positions in rising order takes one pass over the text in all.
type Cursor struct {
	text                 []byte
	offset, line, column int
}

// NewCursor returns a cursor at the start of text.
func NewCursor(text []byte) *Cursor { return &Cursor{text: text, line: 1, column: 1} }

// Seek returns the offset of a position, or the length of the text for one
// that lies beyond it.
func (c *Cursor) Seek(line, column int) int {
	if line < c.line || line == c.line && column < c.column {
		*c = *NewCursor(c.text)
	}
	for c.offset < len(c.text) && (c.line < line || c.line == line && c.column < column) {
		c.step()
	}
	return c.offset
}

func (c *Cursor) step() {
	r, size := utf8.DecodeRune(c.text[c.offset:])
	c.offset += size
	if r == '\r' && c.offset < len(c.text) && c.text[c.offset] == '\n' {
		c.offset++
	}
	if IsBreak(r) {
		c.line, c.column = c.line+1, 1
	} else {
		c.column++
	}
}

// IsBreak reports whether r ends a line in YAML 1.1.
func IsBreak(r rune) bool {
	return r == '\n' || r == '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

func errorAtOffset(text []byte, offset int, message string) *Error {
	c := NewCursor(text)
	for c.offset < min(offset, len(text)) {
		c.step()
	}
	return &Error{c.line, c.column, message}
}
