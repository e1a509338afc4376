// Package redact takes an object's values out of what the API server says
// about it. Any value may be a secret, whatever the object's kind, and the
// server repeats values in its errors.
package redact

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Hidden stands where a value was.
const Hidden = "(hidden)"

const (
	maxMessage = 1000
	// Shorter values of ordinary objects are more often words of the message.
	minValue = 4
)

var (
	valueLead = regexp.MustCompile(`(?:Invalid|Unsupported|Duplicate) value: `)
	goValue   = regexp.MustCompile(`got &\S*?\{(?s:.*?)\}(\n|$)`)
)

// Message returns text without the values of the object that it is about.
func Message(text string, object map[string]any) string {
	text = goValue.ReplaceAllString(hideQuoted(text), "got another type$1")
	values := map[string]bool{}
	keys := map[string]bool{}
	for key, value := range object {
		if key != "apiVersion" && key != "kind" && key != "metadata" {
			collect(value, values, keys)
		}
	}
	metadata, _ := object["metadata"].(map[string]any)
	collect(metadata["annotations"], values, keys)

	var hidden []string
	for value := range values {
		if len(value) >= minValue && !keys[value] && value != metadata["name"] && value != metadata["namespace"] {
			hidden = append(hidden, value)
		}
	}
	return Truncate(hide(text, append(hidden, secretValues(object)...)))
}

// Truncate shortens a message that repeats a whole object, keeping both its ends.
func Truncate(text string) string {
	if len(text) <= maxMessage {
		return text
	}
	return strings.ToValidUTF8(text[:maxMessage*2/3]+" ... "+text[len(text)-maxMessage/3:], "")
}

// hideQuoted removes the value from each `Invalid value: VALUE: reason`.
func hideQuoted(text string) string {
	var out strings.Builder
	for {
		lead := valueLead.FindStringIndex(text)
		if lead == nil {
			return out.String() + text
		}
		out.WriteString(text[:lead[1]] + Hidden)
		text = text[lead[1]:]
		text = text[valueLength(text):]
	}
}

// valueLength measures the JSON or Go value at the start of text.
func valueLength(text string) int {
	if quoted, err := strconv.QuotedPrefix(text); err == nil {
		return len(quoted)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	if decoder.Decode(new(json.RawMessage)) == nil {
		return int(decoder.InputOffset())
	}
	if end := strings.LastIndex(text, "}: "); end >= 0 {
		return end + 1
	}
	if end := strings.Index(text, ": "); end >= 0 {
		return end
	}
	return len(text)
}

func collect(value any, values, keys map[string]bool) {
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			keys[key] = true
			collect(child, values, keys)
		}
	case []any:
		for _, child := range value {
			collect(child, values, keys)
		}
	case string:
		values[value] = true
	case int64:
		values[strconv.FormatInt(value, 10)] = true
	}
}

// secretValues returns a Secret's values, however short, encoded and decoded.
func secretValues(object map[string]any) (values []string) {
	if object["kind"] != "Secret" {
		return nil
	}
	data, _ := object["data"].(map[string]any)
	for _, value := range data {
		encoded, _ := value.(string)
		decoded, _ := base64.StdEncoding.DecodeString(encoded)
		values = append(values, encoded, string(decoded), strings.TrimSpace(string(decoded)))
	}
	return values
}

// hide replaces each value, plain or escaped, wherever it is not part of a longer word.
func hide(text string, values []string) string {
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	for _, value := range values {
		if value != "" {
			quoted := strconv.Quote(value)
			text = hideWord(hideWord(text, value), quoted[1:len(quoted)-1])
		}
	}
	return text
}

func hideWord(text, word string) string {
	parts := strings.Split(text, word)
	var out strings.Builder
	for i, part := range parts[:len(parts)-1] {
		before, _ := utf8.DecodeLastRuneInString(part)
		after, _ := utf8.DecodeRuneInString(parts[i+1])
		if inWord(before) || inWord(after) {
			out.WriteString(part + word)
		} else {
			out.WriteString(part + Hidden)
		}
	}
	return out.String() + parts[len(parts)-1]
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
