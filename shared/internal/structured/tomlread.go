package structured

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A tomlReader builds the tree from the library's parser, and refuses a key
// that is defined twice. The library's decoder would do that too, but it is
// large to send to hosts, and slow on many tables; the tests compare the two.
type tomlReader struct {
	*tomlLayout
	parser unstable.Parser
	// table takes the next key.
	root, table *node
	// dotted holds the tables that dotted keys have defined.
	dotted   map[*node]bool
	splitter splitter
}

func parseTOML(s source) (layout, *node, error) {
	r := tomlReader{tomlLayout: &tomlLayout{source: s, equals: " = ", quote: '"'}, root: &node{shape: mapping}, dotted: map[*node]bool{}}
	r.table = r.root
	r.parser.Reset([]byte(s.text))
	for r.parser.NextExpression() {
		read := r.readHeader
		if r.parser.Expression().Kind == unstable.KeyValue {
			read = r.readKeyValue
		}
		if err := read(r.parser.Expression()); err != nil {
			return nil, nil, err
		}
	}
	if fault, failed := errors.AsType[*unstable.ParserError](r.parser.Error()); failed {
		return nil, nil, s.errorf(int(r.parser.Range(fault.Highlight).Offset), "this is not valid TOML: %s", fault.Message)
	}
	return r.tomlLayout, r.root, r.parser.Error()
}

func spanOf(n *unstable.Node) span { return span{int(n.Raw.Offset), int(n.Raw.Offset + n.Raw.Length)} }

// tomlNames returns a node for each name of a dotted key, with the key up to it.
func tomlNames(expression *unstable.Node) (names []*node) {
	for key := expression.Key(); key.Next(); {
		name := string(key.Node().Data)
		n := (&node{shape: mapping, implicit: true, key: spanOf(key.Node())}).named(name, name)
		if names != nil {
			n.key.start = names[0].key.start
		}
		names = append(names, n)
	}
	return names
}

// enter returns the entry of table that has n's name, which is n if there was none.
func enter(table, n *node) *node {
	if known := table.child(n.id); known != nil {
		return known
	}
	table.append(n)
	return n
}

func (r *tomlReader) readHeader(expression *unstable.Node) error {
	names := tomlNames(expression)
	table, last := r.root, names[len(names)-1]
	for _, name := range names[:len(names)-1] {
		table = enter(table, name)
		if table.bracketed || table.shape == scalar {
			return r.repeated(table, name)
		}
		if table.shape == list {
			table = table.children[len(table.children)-1]
		}
	}
	table = enter(table, last)
	switch isArray := expression.Kind == unstable.ArrayTable; {
	case isArray && (table == last || table.shape == list && !table.bracketed):
		r.table = &node{shape: mapping}
		table.shape, table.children = list, append(table.children, r.table)
	case !isArray && table.implicit && !r.dotted[table]:
		r.table = table
	default:
		return r.repeated(table, last)
	}
	st := r.splitter.next(r.source, last.key.start, last.key.end, true)
	r.table.statements, table.implicit = []statement{st}, false
	if st.lead > 0 {
		r.lastHeader = &st
	}
	if r.firstHeader == nil {
		r.firstHeader = &st
	}
	if r.headerUnit == "" && len(names) == 2 {
		r.headerUnit = r.indent(st.start)
	}
	return nil
}

func (r *tomlReader) readKeyValue(expression *unstable.Node) error {
	n, err := r.readEntry(r.table, expression)
	if err != nil {
		return err
	}
	n.statements = []statement{r.splitter.next(r.source, n.key.start, n.end, false)}
	if hasHeader(r.table) {
		r.keyUnit = strings.TrimPrefix(r.indent(n.key.start), r.indent(r.table.statements[0].start))
	}
	return nil
}

func (r *tomlReader) readEntry(table *node, expression *unstable.Node) (*node, error) {
	names := tomlNames(expression)
	n := names[len(names)-1]
	if table.bracketed && len(names) > 1 {
		table.frozen = &obstacle{n.key.start, "is an inline table with dotted keys, which is not edited; write them as nested tables"}
	}
	for _, name := range names[:len(names)-1] {
		table = enter(table, name)
		if !table.implicit {
			return nil, r.repeated(table, name)
		}
		r.dotted[table] = true
	}
	if known := enter(table, n); known != n {
		return nil, r.repeated(known, n)
	}
	n.implicit, n.span = false, span{r.skip(n.key.end, blanks+"="), spanOf(expression).end}
	r.equals = " = "
	if n.start == n.key.end+len("=") {
		r.equals = "="
	}
	return n, r.readValue(n, expression.Value())
}

func (r *tomlReader) readValue(n *node, value *unstable.Node) (err error) {
	n.shape = scalar
	switch value.Kind {
	case unstable.InlineTable:
		n.shape, n.bracketed = mapping, true
		for entries := value.Children(); err == nil && entries.Next(); {
			_, err = r.readEntry(n, entries.Node())
		}
	case unstable.Array:
		n.shape, n.bracketed = list, true
		for items := value.Children(); err == nil && items.Next(); {
			item := &node{}
			n.children, err = append(n.children, item), r.readValue(item, items.Node())
		}
	case unstable.String:
		n.value, r.quote = string(value.Data), r.text[value.Raw.Offset]
	default:
		n.value = tomlScalar(value.Kind, string(value.Data))
		if n.value == nil {
			err = r.errorf(int(r.parser.Range(value.Data).Offset), "this is not valid TOML: a number is malformed or too large")
		}
	}
	return err
}

// tomlScalar returns nil for a number that is not valid.
func tomlScalar(kind unstable.Kind, text string) any {
	switch {
	case kind == unstable.Bool:
		return text == "true"
	case kind == unstable.Integer:
		if integer, err := strconv.ParseInt(text, 0, 64); err == nil {
			return json.Number(strconv.FormatInt(integer, 10))
		}
	case kind != unstable.Float || strings.HasSuffix(text, "nan"):
		return Literal(text)
	default:
		if float, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64); err == nil {
			return floatValue(float)
		}
	}
	return nil
}

func hasHeader(n *node) bool {
	return n.shape == mapping && len(n.statements) > 0 && n.statements[0].header
}

// isInBody reports whether an entry of a table is written as key = value, with
// a dotted key or without.
func isInBody(n *node) bool {
	if n.implicit {
		for _, c := range n.written() {
			if isInBody(c) {
				return true
			}
		}
	}
	return len(n.statements) > 0 && !n.statements[0].header
}
