package value

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	foldColumn   = 80
	maxSimpleKey = 128
	flushSize    = 64 << 10
)

// Deferred is a mapping that is built when it is needed, so that a large document is never whole in memory.
// It is called twice, and must give the very same values each time.
type Deferred func() *Map

// DumpYAML writes v as ansible-inventory does: keys sorted, long lines folded, and shared values behind anchors.
// Unlike Ansible it keeps the !unsafe of text that holds a template, which would otherwise run when read back.
func DumpYAML(w io.Writer, v *Map) error {
	e := emitter{sink: w, anchors: map[any]*anchor{}}
	e.findShared(v)
	e.document(v)
	e.flush()
	return e.err
}

// TidyYAML writes v for people to edit: in its own order, unfolded, and with no anchors.
func TidyYAML(v *Map) []byte {
	e := emitter{tidy: true}
	e.document(v)
	return e.out
}

type emitter struct {
	out       []byte
	sink      io.Writer // if set, it takes out between lines
	err       error     // the first that sink gave
	lineStart int
	tidy      bool
	anchors   map[any]*anchor
	shared    int
}

// anchor has an id once its value has been met twice.
type anchor struct {
	id      int
	written bool
}

func (e *emitter) findShared(v any) {
	switch v := v.(type) {
	case *List, *Map, Vault:
	case Deferred:
		e.findSharedIn(v())
		return
	default:
		return
	}
	if a := e.anchors[v]; a != nil {
		if a.id == 0 {
			e.shared++
			a.id = e.shared
		}
		return
	}
	e.anchors[v] = &anchor{}
	switch v := v.(type) {
	case *List:
		for _, item := range *v {
			e.findShared(item)
		}
	case *Map:
		e.findSharedIn(v)
	}
}

func (e *emitter) findSharedIn(m *Map) {
	for _, entry := range e.ordered(m) {
		e.findShared(entry.Value)
	}
}

// ordered sorts the keys if Python can compare them.
func (e *emitter) ordered(m *Map) []Entry {
	texts, numbers := 0, 0
	for _, entry := range m.Entries {
		switch entry.Key.(type) {
		case string:
			texts++
		case Int, float64, bool:
			numbers++
		}
	}
	if e.tidy || max(texts, numbers) < len(m.Entries) {
		return m.Entries
	}
	byKey := func(a, b Entry) int {
		if texts > 0 {
			return strings.Compare(KeyText(a.Key), KeyText(b.Key))
		}
		return cmp.Compare(magnitude(a.Key), magnitude(b.Key))
	}
	if slices.IsSortedFunc(m.Entries, byKey) {
		return m.Entries
	}
	return slices.SortedFunc(slices.Values(m.Entries), byKey)
}

func magnitude(key any) float64 {
	if key == true {
		return 1
	}
	f, _ := strconv.ParseFloat(Str(key), 64) // False is 0
	return f
}

func (e *emitter) document(m *Map) {
	if len(m.Entries) == 0 {
		e.write("{}")
	}
	e.mapping(m, 0, true)
	e.write("\n")
}

func (e *emitter) flush() {
	if e.err == nil {
		_, e.err = e.sink.Write(e.out)
	}
	e.out = e.out[:0]
}

func (e *emitter) write(text string) { e.out = append(e.out, text...) }

func (e *emitter) newline(indent int) {
	e.out = append(e.out, '\n')
	if e.sink != nil && len(e.out) >= flushSize {
		e.flush()
	}
	e.lineStart = len(e.out)
	e.write(strings.Repeat(" ", indent))
}

func (e *emitter) pastFold() bool {
	return !e.tidy && len(e.out)-e.lineStart > foldColumn && utf8.RuneCount(e.out[e.lineStart:]) > foldColumn
}

// node writes v after the colon or dash of a collection at this indent. After a dash, compact is true: a
// collection may start on the same line.
func (e *emitter) node(v any, indent int, compact bool) {
	if build, ok := v.(Deferred); ok {
		v = build()
	}
	afterKey := !compact
	if a := e.anchors[v]; a != nil && a.id > 0 {
		if a.written {
			e.write(fmt.Sprintf(" *id%03d", a.id))
			return
		}
		e.write(fmt.Sprintf(" &id%03d", a.id))
		a.written, compact = true, false
	}
	m, isMap := v.(*Map)
	list, isList := v.(*List)
	switch {
	case isMap && len(m.Entries) == 0:
		e.write(" {}")
	case isList && len(*list) == 0:
		e.write(" []")
	case isMap:
		e.mapping(m, indent+2, e.open(compact))
	case isList && afterKey && !e.tidy:
		e.sequence(*list, indent, false)
	case isList:
		e.sequence(*list, indent+2, e.open(compact))
	case v == nil && e.tidy && afterKey:
	default:
		e.write(" ")
		e.scalar(v, indent+2, true)
	}
}

func (e *emitter) open(compact bool) bool {
	if compact {
		e.write(" ")
	}
	return compact
}

func (e *emitter) sequence(list List, indent int, started bool) {
	for i, item := range list {
		if i > 0 || !started {
			e.newline(indent)
		}
		e.write("-")
		e.node(item, indent, true)
	}
}

func (e *emitter) mapping(m *Map, indent int, started bool) {
	for i, entry := range e.ordered(m) {
		if i > 0 || !started {
			e.newline(indent)
		}
		key := KeyText(entry.Key)
		simple := len(key) <= maxSimpleKey && !strings.ContainsAny(key, "\n\r")
		if simple {
			e.scalar(entry.Key, indent+2, false)
		} else {
			e.write("? ")
			e.scalar(entry.Key, indent+2, true)
			e.newline(indent)
		}
		e.write(":")
		e.node(entry.Value, indent, !simple)
	}
}
