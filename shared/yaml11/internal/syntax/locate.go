package syntax

import (
	"bytes"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

var errorPrefix = regexp.MustCompile(`^yaml: (?:line \d+: )?`)

// locate gives a parser error its position.
//
// The error's own text has no column, and its line is that of the enclosing
// block, sometimes less one. The true marks are in the decoder's private state,
// which is read here by reflection. If a later release moves them, the position
// falls back to the start of the text and this package's tests fail.
func locate(err error, decoder *yaml.Decoder, text []byte) *Error {
	message := errorPrefix.ReplaceAllString(err.Error(), "")
	state := field(reflect.ValueOf(decoder), "parser")
	scanner := field(state, "parser")

	if strings.HasPrefix(message, "unknown anchor") {
		line, column := position(field(state, "event", "start_mark"))
		return &Error{line, column, message + "; define it first, or quote the value if it is text"}
	}
	if offset := number(field(scanner, "problem_offset")); offset > 0 || strings.HasPrefix(message, "control characters") {
		return errorAtOffset(text, offset, message)
	}

	line, column := position(field(scanner, "problem_mark"))
	startLine, startColumn := position(field(scanner, "context_mark"))
	context := field(scanner, "context")
	switch at := NewCursor(text).Seek(line, column); {
	case message == "could not find expected ':'":
		line, column = startLine, startColumn
	case at < len(text) && text[at] == '\t':
		message += "; YAML is indented with spaces, not tabs"
	case at < len(text) && strings.HasSuffix(message, "cannot start any token"):
		message += fmt.Sprintf(": %c; quote the value if it is text", text[at])
	case context.Kind() == reflect.String && context.Len() > 0 && startLine != line:
		message += fmt.Sprintf(" %s that starts on line %d", context.String(), startLine)
	}
	return &Error{line, column, message + lookalikeHint(text, line)}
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
	}
	return ""
}

// field follows a path of field names, and returns the zero Value if one is
// missing.
func field(v reflect.Value, path ...string) reflect.Value {
	for _, name := range path {
		if v = reflect.Indirect(v); v.Kind() != reflect.Struct {
			return reflect.Value{}
		}
		v = v.FieldByName(name)
	}
	return v
}

func number(v reflect.Value) int {
	if !v.CanInt() {
		return 0
	}
	return int(v.Int())
}

func position(mark reflect.Value) (line, column int) {
	return number(field(mark, "line")) + 1, number(field(mark, "column")) + 1
}
