package builtin

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

// appendJSON writes ASCII, as Python does. There a byte that is not UTF-8
// becomes half a surrogate pair, where encoding/json would lose it.
func appendJSON(out []byte, value any) []byte {
	switch value := value.(type) {
	case string:
		return appendString(out, value)
	case []string:
		return appendList(out, value)
	case []any:
		return appendList(out, value)
	case result:
		out = append(out, '{')
		for i, key := range slices.Sorted(maps.Keys(value)) {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendJSON(append(appendString(out, key), ':'), value[key])
		}
		return append(out, '}')
	}
	plain, _ := json.Marshal(value)
	return append(out, plain...)
}

func appendList[T any](out []byte, list []T) []byte {
	out = append(out, '[')
	for i, member := range list {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendJSON(out, member)
	}
	return append(out, ']')
}

func appendString(out []byte, text string) []byte {
	out = append(out, '"')
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			out = fmt.Appendf(out, `\udc%02x`, text[0])
		case r == '\n':
			out = append(out, `\n`...)
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case ' ' <= r && r <= '~':
			out = append(out, byte(r))
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		}
		text = text[size:]
	}
	return append(out, '"')
}
