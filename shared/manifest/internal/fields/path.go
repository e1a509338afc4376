// Package fields names, compares and sets aside the fields of a Kubernetes
// object. One path syntax serves both ways, so a path that Diff prints can be
// given to ParsePath.
package fields

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A Path selects fields, as in spec.containers[name=web].image,
// metadata.annotations["example.com/key"] or webhooks[*].clientConfig.
type Path []step

type stepKind int

const (
	byKey stepKind = iota
	byIndex
	byField
	everyItem
)

type step struct {
	kind  stepKind
	key   string // byKey, byField
	value string // byField
	index int    // byIndex
}

var plainKey = regexp.MustCompile(`^[A-Za-z0-9_-]+`)

// ParsePath reads a path.
func ParsePath(text string) (Path, error) {
	var path Path
	for rest := text; rest != ""; {
		var (
			next step
			err  error
		)
		switch {
		case rest[0] == '[':
			next, rest, err = parseBracket(rest[1:])
		case len(path) == 0:
			next, rest, err = parseKey(rest)
		case rest[0] == '.':
			next, rest, err = parseKey(rest[1:])
		default:
			err = fmt.Errorf(`expected "." or "[" at %q; write a key with other characters as ["the.key"]`, rest)
		}
		if err != nil {
			return nil, err
		}
		path = append(path, next)
	}
	if len(path) == 0 || path[0].kind != byKey {
		return nil, errors.New("expected a field path such as spec.replicas")
	}
	return path, nil
}

func parseKey(text string) (step, string, error) {
	key := plainKey.FindString(text)
	if key == "" {
		return step{}, "", fmt.Errorf("expected a field name at %q", text)
	}
	return step{key: key}, text[len(key):], nil
}

func parseBracket(text string) (step, string, error) {
	if quoted, err := strconv.QuotedPrefix(text); err == nil && text[0] == '"' {
		key, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it.
		if rest, closed := strings.CutPrefix(text[len(quoted):], "]"); closed {
			return step{key: key}, rest, nil
		}
	}
	inside, rest, closed := strings.Cut(text, "]")
	if !closed {
		return step{}, "", errors.New(`expected "]"`)
	}
	if inside == "*" {
		return step{kind: everyItem}, rest, nil
	}
	if index, err := strconv.Atoi(inside); err == nil && index >= 0 {
		return step{kind: byIndex, index: index}, rest, nil
	}
	if key, value, ok := strings.Cut(inside, "="); ok && key != "" {
		return step{kind: byField, key: key, value: value}, rest, nil
	}
	return step{}, "", fmt.Errorf(`expected [*], [0], [name=value] or ["key"], not [%s]`, inside)
}

// Keys returns the path's map keys, up to its first list step.
func (p Path) Keys() []string {
	var keys []string
	for _, s := range p {
		if s.kind != byKey {
			break
		}
		keys = append(keys, s.key)
	}
	return keys
}

// Under returns the path with another first key.
func (p Path) Under(key string) Path { return append(Path{{key: key}}, p[1:]...) }

// EndsInList reports whether the path selects list items and not a field.
func (p Path) EndsInList() bool { return p[len(p)-1].kind != byKey }

// Select returns the values that an object has at the path, other than null.
func (p Path) Select(value any) (found []any) {
	switch {
	case value == nil:
		return nil
	case len(p) == 0:
		return []any{value}
	case p[0].kind == byKey:
		entries, _ := value.(map[string]any)
		return p[1:].Select(entries[p[0].key])
	}
	items, _ := value.([]any)
	for i, item := range items {
		if p[0].selects(i, item) {
			found = append(found, p[1:].Select(item)...)
		}
	}
	return found
}

func (s step) selects(index int, item any) bool {
	switch s.kind {
	case byIndex:
		return index == s.index
	case byField:
		entry, _ := item.(map[string]any)
		value, ok := entry[s.key]
		return ok && fmt.Sprint(value) == s.value
	default:
		return s.kind == everyItem
	}
}

func joinKey(path, key string) string {
	switch {
	case key == "" || plainKey.FindString(key) != key:
		return path + "[" + strconv.Quote(key) + "]"
	case path == "":
		return key
	default:
		return path + "." + key
	}
}

func nameOf(item any) string {
	entry, _ := item.(map[string]any)
	name, _ := entry["name"].(string)
	return name
}
