package structured

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Literal is a scalar that JSON has no type for, or that readers disagree
// on: a date, infinity, a tagged value, or YAML's unquoted 1e3. It equals no
// value that can be set.
type Literal string

// Normalize returns a value in the types that this package takes: nil, bool,
// json.Number, string, []any and map[string]any.
func Normalize(value any) (any, error) {
	if !allScalars(value, isUTF8) {
		return nil, errors.New("holds text that is not UTF-8")
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, errors.New("must be made of text, finite numbers, booleans, lists and mappings")
	}
	return DecodeJSON(string(encoded))
}

// DecodeJSON returns the normalized value that text spells.
func DecodeJSON(text string) (any, error) {
	var value any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if !utf8.ValidString(text) || !json.Valid([]byte(text)) || decoder.Decode(&value) != nil {
		return nil, errors.New("is not valid JSON")
	}
	if !allScalars(value, isInRange) {
		return nil, errors.New("holds a number that is too large; quote it if it is text")
	}
	return value, nil
}

func isUTF8(scalar any) bool {
	text, _ := scalar.(string)
	return utf8.ValidString(text)
}

func isInRange(scalar any) bool {
	number, isNumber := scalar.(json.Number)
	_, err := number.Float64()
	return !isNumber || err == nil
}

// allScalars reports whether every scalar and name in value passes the test.
func allScalars(value any, test func(any) bool) bool {
	switch value := value.(type) {
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !allScalars(item, test) })
	case map[string]any:
		for name, item := range value {
			if !test(name) || !allScalars(item, test) {
				return false
			}
		}
		return true
	}
	return test(value)
}

// Canonical returns a text that two values share exactly when they mean the
// same. Digests of it are stored, so it must never change.
func Canonical(value any) string {
	var parts []string
	switch value := value.(type) {
	case bool:
		return strconv.FormatBool(value)
	case string:
		return strconv.QuoteToASCII(value)
	case Literal:
		return "!" + strconv.QuoteToASCII(string(value))
	case json.Number:
		return canonicalNumber(value)
	case []any:
		for _, item := range value {
			parts = append(parts, Canonical(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, Canonical(name)+":"+Canonical(value[name]))
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return "null"
}

// canonicalNumber keeps integers exact, and takes other numbers as their
// readers do, in 64 bits.
func canonicalNumber(number json.Number) string {
	float, err := number.Float64()
	switch {
	case float == 0:
		return "0"
	case err != nil || isInteger(number):
		return string(number)
	}
	return strconv.FormatFloat(float, 'f', -1, 64)
}

func isInteger(number json.Number) bool { return !strings.ContainsAny(string(number), ".eE") }

func floatValue(float float64) any {
	text := strconv.FormatFloat(float, 'g', -1, 64)
	if math.IsInf(float, 0) || math.IsNaN(float) {
		return Literal(text)
	}
	return json.Number(text)
}

func quoteJSON(text string) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return strings.TrimSuffix(quoted.String(), "\n")
}

// scalarJSON spells a normalized scalar.
func scalarJSON(value any) string {
	switch value := value.(type) {
	case string:
		return quoteJSON(value)
	case json.Number:
		return string(value)
	}
	return Canonical(value)
}
