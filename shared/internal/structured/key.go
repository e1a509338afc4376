package structured

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Key is the names that lead from the top of a document to one value.
type Key []string

// String joins the names with dots, and quotes those that need it. SplitKey
// reads it back.
func (k Key) String() string {
	names := make([]string, len(k))
	for i, name := range k {
		names[i] = name
		if name == "" || strings.ContainsAny(name, `."[`) || strings.ContainsFunc(name, unicode.IsControl) {
			names[i] = quoteJSON(name)
		}
	}
	return strings.Join(names, ".")
}

func (k Key) child(name string) Key { return append(slices.Clip(k), name) }

// SplitKey splits text at its dots. A name in double quotes may hold any.
func SplitKey(text string) (Key, error) {
	var key Key
	for {
		name, _, _ := strings.Cut(text, ".")
		length := len(name)
		if strings.HasPrefix(text, `"`) {
			decoder := json.NewDecoder(strings.NewReader(text))
			if decoder.Decode(&name) != nil {
				return nil, errors.New("has a quoted name that does not end, or holds a bad escape")
			}
			length = int(decoder.InputOffset())
		}
		key, text = append(key, name), text[length:]
		switch {
		case length == 0:
			return nil, errors.New("has an empty name; put a name that holds dots in double quotes")
		case text == "":
			return key, nil
		case text[0] != '.':
			return nil, errors.New("needs a dot after a quoted name")
		}
		text = text[1:]
	}
}

// ParseKey reads a key that is written as one text. It is SplitKey, except that
// INI has only two levels, so that further dots belong to a name.
func (f Format) ParseKey(text string) (Key, error) {
	key, err := SplitKey(text)
	switch {
	case err != nil:
		return nil, err
	case f.Name == INI:
		return dialects[f.Dialect].regroup(key), nil
	case !strings.Contains(text, `"`) && strings.Contains(text, "["):
		return nil, errors.New("cannot lead into a list; set the whole list, or put a name that holds [ in double quotes")
	}
	return key, nil
}

// CheckKey says why no file of this format can have the key.
func (f Format) CheckKey(key Key) error {
	switch {
	case len(key) == 0:
		return errors.New("needs at least one name")
	case !utf8.ValidString(strings.Join(key, ".")):
		return errors.New("is not UTF-8")
	case f.Name == INI:
		return dialects[f.Dialect].checkKey(key)
	}
	return nil
}

// Identify returns one spelling for all the keys that name the same value.
func (f Format) Identify(key Key) Key {
	switch {
	case f.Dialect == "":
		return key
	case f.Dialect == php && !isPerPath(key[0]):
		return key[len(key)-1:]
	}
	return f.fold(key)
}

// fold returns the names as they are compared.
func (f Format) fold(key Key) Key {
	if f.Name != INI {
		return key
	}
	return dialects[f.Dialect].fold(key)
}
