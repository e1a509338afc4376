package value

import (
	"fmt"
	"math"
	"strconv"
)

// The keys under which JSON carries the two kinds of marked string to and from Ansible.
const (
	UnsafeKey = "__ansible_unsafe"
	vaultKey  = "__ansible_vault"
)

// JSON prints values as Python's json module does, which encoding/json cannot: it keeps 1.0 apart from 1,
// prints Infinity and NaN, and escapes only what it must. The zero JSON indents by four and sorts keys.
type JSON struct {
	KeepOrder  bool // print mappings in their own order
	BareUnsafe bool // print unsafe text as an ordinary string
	OneLine    bool
	Strict     bool // quote Infinity and NaN, which standard JSON lacks
}

// Brief returns v as one line of JSON, for people to read.
func Brief(v any) string {
	return string(JSON{KeepOrder: true, BareUnsafe: true, OneLine: true}.Append(nil, v, 0))
}

// Shown is a value in a report, which encoding/json can then print.
type Shown struct{ Of any }

func (s Shown) String() string { return Brief(s.Of) }

// MarshalJSON gives standard JSON.
func (s Shown) MarshalJSON() ([]byte, error) {
	return JSON{KeepOrder: true, BareUnsafe: true, OneLine: true, Strict: true}.Append(nil, s.Of, 0), nil
}

// Append appends v as it appears depth levels into a document.
func (j JSON) Append(out []byte, v any, depth int) []byte {
	switch v := v.(type) {
	case string:
		return AppendQuoted(out, v)
	case Int:
		return append(out, v...)
	case Unsafe:
		if j.BareUnsafe {
			return AppendQuoted(out, string(v))
		}
		return j.appendEntries(out, []Entry{{Key: UnsafeKey, Value: string(v)}}, depth)
	case Vault:
		return j.appendEntries(out, []Entry{{Key: vaultKey, Value: string(v)}}, depth)
	case float64:
		if j.Strict && (math.IsInf(v, 0) || math.IsNaN(v)) {
			return AppendQuoted(out, KeyText(v))
		}
	case *Time:
		return AppendQuoted(out, v.iso('T'))
	case *List:
		return j.appendList(out, *v, depth)
	case *Map:
		if j.KeepOrder {
			return j.appendEntries(out, v.Entries, depth)
		}
		return j.appendEntries(out, v.sorted(), depth)
	}
	return append(out, KeyText(v)...)
}

func (j JSON) appendList(out []byte, items List, depth int) []byte {
	out = append(out, '[')
	for i, item := range items {
		out = j.Append(j.Separate(out, i, depth+1), item, depth+1)
	}
	return j.Close(out, ']', len(items), depth)
}

func (j JSON) appendEntries(out []byte, entries []Entry, depth int) []byte {
	out = append(out, '{')
	for i, e := range entries {
		out = AppendKey(j.Separate(out, i, depth+1), KeyText(e.Key))
		out = j.Append(out, e.Value, depth+1)
	}
	return j.Close(out, '}', len(entries), depth)
}

// Separate appends what goes before the item with this index.
func (j JSON) Separate(out []byte, index, depth int) []byte {
	if index > 0 {
		out = append(out, ',')
	}
	if j.OneLine {
		if index > 0 {
			out = append(out, ' ')
		}
		return out
	}
	out = append(out, '\n')
	for range depth {
		out = append(out, "    "...)
	}
	return out
}

// Close ends a list or mapping of count items.
func (j JSON) Close(out []byte, bracket byte, count, depth int) []byte {
	if count > 0 {
		out = j.Separate(out, 0, depth)
	}
	return append(out, bracket)
}

// AppendKey appends a quoted key and its colon.
func AppendKey(out []byte, key string) []byte {
	return append(AppendQuoted(out, key), ": "...)
}

var shortEscapes = map[byte]string{'"': `\"`, '\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`, '\b': `\b`, '\f': `\f`}

// AppendQuoted appends s as a JSON string.
func AppendQuoted(out []byte, s string) []byte {
	out = append(out, '"')
	start := 0
	for i := range len(s) {
		c := s[i]
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		out = append(out, s[start:i]...)
		start = i + 1
		if escape, ok := shortEscapes[c]; ok {
			out = append(out, escape...)
		} else {
			out = fmt.Appendf(out, `\u%04x`, c)
		}
	}
	return append(append(out, s[start:]...), '"')
}

// KeyText returns a scalar as it reads once it is a JSON key.
func KeyText(v any) string {
	switch v := v.(type) {
	case string:
		return v
	case nil:
		return "null"
	case bool:
		return strconv.FormatBool(v)
	case *Time:
		return v.iso('T')
	case float64:
		switch {
		case math.IsNaN(v):
			return "NaN"
		case math.IsInf(v, 1):
			return "Infinity"
		case math.IsInf(v, -1):
			return "-Infinity"
		}
	}
	return Str(v)
}
