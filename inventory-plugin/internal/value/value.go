// Package value holds the values that an Ansible variable can have. It reads and prints them as Python does.
//
// A value is nil, a bool, an [Int], a float64, a string, an [Unsafe], a [Vault], a *[Time], a *[List] or
// a *[Map]. Values are never changed once built, so hosts can share them.
package value

import (
	"math"
	"slices"
	"strings"
	"time"
)

// Int is an integer of any size, in canonical decimal form.
type Int string

// Unsafe is text that Ansible must never treat as a template.
type Unsafe string

// Vault is the envelope of an encrypted string.
type Vault string

// Time is a YAML timestamp.
type Time struct {
	At       time.Time
	DateOnly bool
	Zoned    bool
}

// List is a sequence of values.
type List []any

// Map is a mapping that keeps its order.
type Map struct {
	Entries []Entry
}

// Entry is one pair of a [Map]. Its key is a scalar, and Line is 0 when it is not known.
type Entry struct {
	Key, Value any
	Line       int
}

// Add appends a pair. The caller guarantees that the key is new.
func (m *Map) Add(key, v any) {
	m.Entries = append(m.Entries, Entry{Key: key, Value: v})
}

// AddFilled is Add, but leaves out an empty value.
func (m *Map) AddFilled(key string, v any) {
	if !IsEmpty(v) {
		m.Add(key, v)
	}
}

// Get returns the value under a string key, or nil.
func (m *Map) Get(key string) any {
	for _, e := range m.Entries {
		if e.Key == key {
			return e.Value
		}
	}
	return nil
}

// Strings returns the names as a list.
func Strings(names []string) *List {
	list := make(List, len(names))
	for i, name := range names {
		list[i] = name
	}
	return &list
}

// Text returns the characters of a string, safe or not.
func Text(v any) (string, bool) {
	switch v := v.(type) {
	case string:
		return v, true
	case Unsafe:
		return string(v), true
	}
	return "", false
}

// IsTemplate reports whether Jinja would find something to run in s.
func IsTemplate(s string) bool {
	return strings.Contains(s, "{{") || strings.Contains(s, "{%") || strings.Contains(s, "{#")
}

// IsEmpty reports whether Python counts v as false.
func IsEmpty(v any) bool {
	switch v := v.(type) {
	case *List:
		return len(*v) == 0
	case *Map:
		return len(v.Entries) == 0
	}
	return slices.Contains([]any{nil, false, Int("0"), 0.0, "", Unsafe("")}, v)
}

// TypeName names the type of v, with its article, for messages.
func TypeName(v any) string {
	switch v.(type) {
	case nil:
		return "null"
	case bool:
		return "a boolean"
	case Int:
		return "an integer"
	case float64:
		return "a float"
	case Vault:
		return "an encrypted string"
	case *Time:
		return "a date"
	case *List:
		return "a list"
	case *Map:
		return "a mapping"
	}
	return "a string"
}

// Equal reports whether a play could not tell a from b, the order of mappings aside.
func Equal(a, b any) bool {
	if a == b {
		return true
	}
	switch a := a.(type) {
	case float64:
		b, ok := b.(float64)
		return ok && math.IsNaN(a) && math.IsNaN(b)
	case *Time:
		b, ok := b.(*Time)
		return ok && a.iso('T') == b.iso('T')
	case *List:
		b, ok := b.(*List)
		return ok && slices.EqualFunc(*a, *b, Equal)
	case *Map:
		b, ok := b.(*Map)
		return ok && slices.EqualFunc(a.sorted(), b.sorted(), func(x, y Entry) bool {
			return Equal(x.Key, y.Key) && Equal(x.Value, y.Value)
		})
	}
	textA, okA := Text(a)
	textB, okB := Text(b)
	return okA && okB && textA == textB && !IsTemplate(textA)
}

// Clone returns an equal value that shares no list or mapping with v.
func Clone(v any) any {
	return mapScalars(v, func(scalar any) any { return scalar })
}

// MarkUnsafe returns a copy of v with every string marked, so that Ansible runs no Jinja in it.
func MarkUnsafe(v any) any {
	return mapScalars(v, func(scalar any) any {
		if text, ok := scalar.(string); ok {
			return Unsafe(text)
		}
		return scalar
	})
}

// mapScalars copies v, with each scalar that is no key as change returns it.
func mapScalars(v any, change func(any) any) any {
	switch v := v.(type) {
	case *List:
		list := make(List, len(*v))
		for i, item := range *v {
			list[i] = mapScalars(item, change)
		}
		return &list
	case *Map:
		m := &Map{Entries: slices.Clone(v.Entries)}
		for i, e := range m.Entries {
			m.Entries[i].Value = mapScalars(e.Value, change)
		}
		return m
	}
	return change(v)
}

// Merge lays top over base as hash_behaviour=merge does: mappings merge at every depth, and all else is replaced.
func Merge(base, top any) any {
	lower, okLower := base.(*Map)
	upper, okUpper := top.(*Map)
	if !okLower || !okUpper {
		return top
	}
	merged := &Map{Entries: slices.Clone(lower.Entries)}
	index := make(map[any]int, len(lower.Entries))
	for i, e := range lower.Entries {
		index[e.Key] = i
	}
	for _, e := range upper.Entries {
		if i, ok := index[e.Key]; ok {
			merged.Entries[i].Value = Merge(merged.Entries[i].Value, e.Value)
		} else {
			merged.Entries = append(merged.Entries, e)
		}
	}
	return merged
}

// sorted returns the entries in the order of their JSON keys. Of two keys that print alike, the later stays.
func (m *Map) sorted() []Entry {
	entries := slices.Clone(m.Entries)
	slices.Reverse(entries)
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(KeyText(a.Key), KeyText(b.Key)) })
	return slices.CompactFunc(entries, func(a, b Entry) bool { return KeyText(a.Key) == KeyText(b.Key) })
}
