// Package emit writes the pieces of an HCL file: values, names and comments.
// What it writes parses back to what it was given, and is laid out as
// `terraform fmt` leaves it.
package emit

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

const (
	// maxDepth is the deepest nesting of lists and objects that is written.
	maxDepth = 200

	// inlineWidth is the longest list that stays on one line.
	inlineWidth = 60
)

// Object is an object whose keys keep their order.
type Object []Field

// Field is one key of an Object.
type Field struct {
	Key   string
	Value any
}

// Raw is an expression that is written as it stands.
type Raw string

// Value returns v as an expression for a line that is indented depth levels.
// The equals signs of objects are aligned by Format, not here.
func Value(v any, depth int) (string, error) {
	var w valueWriter
	if err := w.value(v, depth); err != nil {
		if len(w.path) > 0 && len(w.path) < maxDepth/2 {
			return "", fmt.Errorf("at %s: %w", strings.TrimPrefix(strings.Join(w.path, ""), "."), err)
		}
		return "", err
	}
	return w.String(), nil
}

type valueWriter struct {
	strings.Builder
	path      []string // after an error, the way to the value at fault
	inHeredoc bool     // the last thing written is a heredoc's end marker
}

func (w *valueWriter) value(v any, depth int) error {
	if len(w.path) > maxDepth {
		return fmt.Errorf("the value is nested more than %d levels deep", maxDepth)
	}
	w.inHeredoc = false
	switch v := v.(type) {
	case []any:
		return w.list(v, depth)
	case Object:
		return w.object(v, depth)
	case map[string]any:
		fields := make(Object, 0, len(v))
		for _, key := range slices.Sorted(maps.Keys(v)) {
			fields = append(fields, Field{key, v[key]})
		}
		return w.object(fields, depth)
	case string:
		if doc, ok := heredoc(v, depth); ok {
			w.WriteString(doc)
			w.inHeredoc = true
			return nil
		}
	}
	text, err := scalar(v)
	w.WriteString(text)
	return err
}

func (w *valueWriter) list(items []any, depth int) error {
	if text, ok := inlineList(items); ok {
		w.WriteString(text)
		return nil
	}
	w.WriteByte('[')
	for i, item := range items {
		w.newline(depth + 1)
		w.path = append(w.path, "["+strconv.Itoa(i)+"]")
		if err := w.value(item, depth+1); err != nil {
			return err
		}
		w.path = w.path[:len(w.path)-1]
		// An end marker must be alone on its line.
		if w.inHeredoc {
			if i == len(items)-1 {
				break
			}
			w.newline(depth + 1)
		}
		w.WriteByte(',')
	}
	w.newline(depth)
	w.WriteByte(']')
	return nil
}

func (w *valueWriter) object(fields Object, depth int) error {
	w.WriteByte('{')
	for _, field := range fields {
		if err := CheckText(field.Key); err != nil {
			return fmt.Errorf("key %+q: %w", field.Key, err)
		}
		w.newline(depth + 1)
		w.WriteString(key(field.Key) + " = ")
		w.path = append(w.path, "."+key(field.Key))
		if err := w.value(field.Value, depth+1); err != nil {
			return err
		}
		w.path = w.path[:len(w.path)-1]
	}
	if len(fields) > 0 {
		w.newline(depth)
	}
	w.WriteByte('}')
	return nil
}

func (w *valueWriter) newline(depth int) {
	w.WriteByte('\n')
	w.WriteString(Indent(depth))
	w.inHeredoc = false
}

// inlineList writes a short list of scalars on one line.
func inlineList(items []any) (string, bool) {
	var parts []string
	width := 0
	for _, item := range items {
		text, err := scalar(item)
		width += len(text) + len(", ")
		if err != nil || width > inlineWidth {
			return "", false
		}
		parts = append(parts, text)
	}
	return "[" + strings.Join(parts, ", ") + "]", true
}

func scalar(v any) (string, error) {
	switch v := v.(type) {
	case nil:
		return "null", nil
	case Raw:
		return string(v), nil
	case string:
		return Quote(v), CheckText(v)
	case bool, int, int64, uint64, *big.Int:
		return fmt.Sprint(v), nil
	case float64:
		return floatText(v)
	case *big.Float:
		return bigFloatText(v)
	case json.Number:
		return numberText(v)
	}
	return "", fmt.Errorf("a %T has no form in HCL", v)
}
