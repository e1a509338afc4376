package syntax

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"sort"
	"strings"

	yaml4 "go.yaml.in/yaml/v4"
)

var errorPrefix = regexp.MustCompile(`^yaml: (?:line \d+: )?`)

// locate gives a position to an error of version 3 of the library, whose text
// has no column, and only the line of the enclosing block. Version 4 gives
// positions, and nearly always finds the same fault.
func locate(err error, text []byte) *Error {
	message := errorPrefix.ReplaceAllString(err.Error(), "")
	if strings.HasPrefix(message, "control characters") {
		return errorAtOffset(text, bytes.IndexFunc(text, isForbidden), message)
	}
	other, found := errors.AsType[*yaml4.LoadError](firstError(decoder12(text)))
	if found && other.Message == message {
		return explain(other, text)
	}
	// The fault is on the last line of the shortest start of the text that has it.
	line := 1 + sort.Search(bytes.Count(text, []byte("\n")), func(i int) bool {
		start := text[:NewCursor(text).Seek(i+2, 1)]
		return firstError(decoder11(start, nil)).Error() == err.Error()
	})
	mark := yaml4.Mark{Line: line, Column: 1}
	if found && other.Mark.Line == line {
		mark = other.Mark
	}
	return explain(&yaml4.LoadError{Message: message, Mark: mark}, text)
}

// firstError returns io.EOF for a text with no fault.
func firstError(next decoder) error {
	for {
		if _, err := next(); err != nil {
			return err
		}
	}
}

// isForbidden reports whether r is outside YAML's printable characters.
func isForbidden(r rune) bool {
	return r < ' ' && r != '\t' && !IsBreak(r) || r >= 0x7F && r < 0xA0 && !IsBreak(r) || r == 0xFFFE || r == 0xFFFF
}

// explain adds the likely remedy to a parser's error.
func explain(err *yaml4.LoadError, text []byte) *Error {
	message, mark := err.Message, err.Mark
	at := NewCursor(text).Seek(mark.Line, mark.Column)
	switch {
	case strings.HasPrefix(message, "unknown anchor"):
		return &Error{mark.Line, mark.Column, message + "; define it first, or quote the value if it is text"}
	case message == "could not find expected ':'" && err.ContextMark.Line > 0:
		mark = err.ContextMark
	case at < len(text) && text[at] == '\t':
		message += "; YAML is indented with spaces, not tabs"
	case at < len(text) && strings.HasSuffix(message, "cannot start any token"):
		message += fmt.Sprintf(": %c; quote the value if it is text", text[at])
	case err.ContextMsg != "" && err.ContextMark.Line != mark.Line:
		message += fmt.Sprintf(" %s that starts on line %d", err.ContextMsg, err.ContextMark.Line)
	}
	return &Error{mark.Line, mark.Column, message + lookalikeHint(text, mark.Line)}
}

// lookalikeHint names a likely cause on the line of an error or the one before,
// which the parser will have taken for the start of a longer scalar.
func lookalikeHint(text []byte, line int) string {
	c := NewCursor(text)
	near := text[c.Seek(max(line-1, 1), 1):c.Seek(line+1, 1)]
	switch {
	case bytes.ContainsRune(near, '\u00A0'):
		return "; a no-break space (U+00A0) nearby is not a space to YAML"
	case bytes.HasPrefix(bytes.TrimSpace(near), []byte("//")):
		return "; a comment starts with #, not //"
	case bytes.Contains(near, []byte(": {{")), bytes.Contains(near, []byte("- {{")):
		return "; if a value starts with {{, quote the whole of it"
	}
	return ""
}
