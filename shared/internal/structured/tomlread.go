package structured

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A tomlReader takes meaning from the library's decoder, and places from its
// parser.
type tomlReader struct {
	*tomlLayout
	root *node
	// table takes the next key. Within an array of tables it is that array.
	table *node
	// done is where the last statement ended.
	done int
}

func parseTOML(s source) (layout, *node, error) {
	data, values := []byte(s.text), map[string]any{}
	if err := toml.Unmarshal(data, &values); err != nil {
		return nil, nil, explainTOML(err)
	}
	r := tomlReader{tomlLayout: &tomlLayout{source: s, equals: " = ", quote: '"'}, root: tomlNode(values)}
	r.table = r.root
	var parser unstable.Parser
	parser.Reset(data)
	for parser.NextExpression() {
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			r.readKeyValue(expression)
		} else {
			r.readHeader(expression)
		}
	}
	r.root.find(func(n *node) bool {
		if n.shape == mapping {
			slices.SortFunc(n.children, func(a, b *node) int { return a.key.start - b.key.start })
		}
		return false
	})
	return r.tomlLayout, r.root, parser.Error()
}

func explainTOML(err error) error {
	// What follows strconv's name would quote the value.
	message, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "toml: "), ": strconv.")
	if fault, found := errors.AsType[*toml.DecodeError](err); found {
		line, _ := fault.Position()
		return &Error{line, "this is not valid TOML: " + message}
	}
	return errors.New("this is not valid TOML: " + message)
}

// tomlNode returns a decoded value as nodes that have no place yet.
func tomlNode(value any) *node {
	n := &node{}
	switch value := value.(type) {
	case map[string]any:
		n.shape = mapping
		for name, child := range value {
			n.append(tomlNode(child).named(name, name))
		}
	case []any:
		n.shape = list
		for _, item := range value {
			n.children = append(n.children, tomlNode(item))
		}
	case int64:
		n.value = json.Number(strconv.FormatInt(value, 10))
	case float64:
		n.value = floatValue(value)
	case string, bool:
		n.value = value
	default:
		n.value = Literal(fmt.Sprint(value))
	}
	return n
}

// follow goes down a dotted key, as far as an array of tables. It returns the
// nodes on the way, and the place of the key.
func (r *tomlReader) follow(from *node, names unstable.Iterator) (nodes []*node, key span) {
	for count := 0; names.Next(); count++ {
		name := names.Node()
		if count == 0 {
			key.start = int(name.Raw.Offset)
		}
		key.end = int(name.Raw.Offset + name.Raw.Length)
		if from.shape != mapping {
			continue
		}
		from = from.child(string(name.Data))
		if from.key.end == 0 {
			from.key, from.implicit = key, from.shape == mapping
		}
		nodes = append(nodes, from)
	}
	return nodes, key
}

func (r *tomlReader) statement(start, end int, header bool) statement {
	st := statement{span{r.lineStart(start), r.nextLine(end)}, r.done, header}
	r.done = st.end
	return st
}

func (r *tomlReader) readHeader(expression *unstable.Node) {
	nodes, key := r.follow(r.root, expression.Key())
	st := r.statement(key.start, key.end, true)
	r.table = nodes[len(nodes)-1]
	r.table.statements, r.table.implicit = append(r.table.statements, st), false
	if st.lead > 0 {
		r.lastHeader = &st
	}
	if r.firstHeader == nil {
		r.firstHeader = &st
	}
	if r.headerUnit == "" && len(nodes) == 2 {
		r.headerUnit = r.indent(key.start)
	}
}

func (r *tomlReader) readKeyValue(expression *unstable.Node) {
	start, end := int(expression.Raw.Offset), int(expression.Raw.Offset+expression.Raw.Length)
	owner := r.table
	if owner.shape == mapping {
		owner = r.readEntry(r.table, expression)
	}
	owner.statements = append(owner.statements, r.statement(start, end, false))
	if hasHeader(r.table) {
		r.keyUnit = strings.TrimPrefix(r.indent(start), r.indent(r.table.statements[0].start))
	}
}

func (r *tomlReader) readEntry(table *node, expression *unstable.Node) *node {
	nodes, key := r.follow(table, expression.Key())
	n := nodes[len(nodes)-1]
	n.key, n.implicit, n.bracketed = key, false, n.shape != scalar
	n.span = span{r.skip(key.end, blanks+"="), int(expression.Raw.Offset + expression.Raw.Length)}
	if table.bracketed && len(nodes) > 1 {
		table.frozen = &obstacle{key.start, "is an inline table with dotted keys, which is not edited; write them as nested tables"}
	}
	r.equals = " = "
	if n.start == key.end+len("=") {
		r.equals = "="
	}
	if _, isText := n.value.(string); isText {
		r.quote = r.text[n.start]
	}
	if n.shape == mapping {
		for entries := expression.Value().Children(); entries.Next(); {
			r.readEntry(n, entries.Node())
		}
	}
	return n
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
