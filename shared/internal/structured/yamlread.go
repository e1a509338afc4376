package structured

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxAliasedNodes bounds what aliases may expand to.
const maxAliasedNodes = 2_000_000

// A yamlReader turns the parser's nodes, which know only the line and column
// where they start, into ours.
type yamlReader struct {
	*yamlLayout
	cursor  yamlCursor
	anchors map[*yaml.Node]*node
	aliased int
}

func parseYAML(s source) (layout, *node, error) {
	l := &yamlLayout{source: s, listIndent: -1, finish: len(s.text)}
	document, err := decodeYAML(s)
	if err != nil {
		return nil, nil, err
	}
	root := &node{}
	if document != nil {
		r := yamlReader{yamlLayout: l, cursor: yamlCursor{text: s.text, line: 1, column: 1}, anchors: map[*yaml.Node]*node{}}
		root, err = r.read(document, 0)
		if err != nil {
			return nil, nil, err
		}
	}
	if root.isVacant() {
		root = &node{shape: mapping}
		if marker := strings.Index(s.text, "\n..."); marker >= 0 {
			l.finish = marker + 1
		}
	}
	l.root = root
	if l.unit == 0 {
		l.unit = 2
	}
	if l.listIndent < 0 {
		l.listIndent = l.unit
	}
	return l, root, nil
}

// read converts a node that starts at or after the offset from.
func (r *yamlReader) read(y *yaml.Node, from int) (*node, error) {
	n := &node{}
	n.start = max(from, r.cursor.seek(y.Line, y.Column))
	if y.Kind == yaml.AliasNode {
		return r.readAlias(y, n.start)
	}
	empty := y.Kind == yaml.ScalarNode && y.Value == "" && y.Style&^yaml.TaggedStyle == 0
	if empty && y.Anchor == "" && y.Style == 0 {
		n.start = from
	}
	if y.Anchor != "" || y.Style&yaml.TaggedStyle != 0 {
		n.start = r.skipProperties(y, n.start, empty)
	}
	var err error
	if y.Kind == yaml.ScalarNode {
		n.value, n.end = yamlValue(y), r.scalarEnd(y, n.start)
	} else {
		err = r.readCollection(y, n)
	}
	if y.Anchor != "" {
		r.anchors[y] = n
	}
	return n, err
}

func (r *yamlReader) readAlias(y *yaml.Node, start int) (*node, error) {
	target := r.anchors[y.Alias]
	if target == nil {
		return nil, r.errorf(start, "this alias refers to a value that holds it")
	}
	if target.find(func(*node) bool { r.aliased++; return r.aliased > maxAliasedNodes }) != nil {
		return nil, r.errorf(start, "aliases expand to more than the limit of %d values", maxAliasedNodes)
	}
	if !target.aliased {
		target.aliased = true
		target.frozen = &obstacle{target.start, fmt.Sprintf("has the anchor &%s, so a change would also show at its alias on line %d", y.Value, y.Line)}
	}
	n := &node{shape: target.shape, value: target.value, children: target.children, index: target.index}
	n.span = span{start, start + len("*") + len(y.Value)}
	n.frozen = &obstacle{start, fmt.Sprintf("is reached through the alias *%s, which shares its value with other keys", y.Value)}
	return n, nil
}

func (r *yamlReader) readCollection(y *yaml.Node, n *node) (err error) {
	n.end = n.start
	// A pair in a flow list, as in [a: 1], is a flow mapping without braces.
	n.bracketed = y.Style&yaml.FlowStyle != 0 && (y.Kind == yaml.SequenceNode || strings.HasPrefix(r.text[n.start:], "{"))
	if n.bracketed {
		n.end++
	}
	if y.Kind == yaml.MappingNode {
		err = r.readEntries(y, n)
	} else {
		err = r.readItems(y, n)
	}
	if n.bracketed {
		n.end = min(r.skipComments(n.end, ",")+1, len(r.text)-1)
	}
	return err
}

func (r *yamlReader) readItems(y *yaml.Node, n *node) error {
	n.shape = list
	for _, child := range y.Content {
		from := n.end
		if !n.bracketed {
			from = min(r.skipComments(from, "")+len("-"), len(r.text)-1)
		}
		item, err := r.read(child, from)
		if err != nil {
			return err
		}
		n.children, n.end = append(n.children, item), item.end
	}
	return nil
}

func (r *yamlReader) readEntries(y *yaml.Node, n *node) error {
	n.shape = mapping
	var merge *node
	for i := 0; i < len(y.Content); i += 2 {
		entry, err := r.readEntry(y.Content[i], y.Content[i+1], n, y.Style&yaml.FlowStyle != 0)
		if err != nil {
			return err
		}
		n.end = entry.end
		first := n.child(entry.id)
		if y.Content[i].Tag == "!!merge" {
			first, merge = merge, entry
		} else {
			n.append(entry)
		}
		if first != nil {
			return r.repeated(first, entry)
		}
	}
	if merge != nil {
		return r.inherit(n, merge)
	}
	return nil
}

func (r *yamlReader) readEntry(name, value *yaml.Node, parent *node, inFlow bool) (*node, error) {
	start := max(parent.end, r.cursor.seek(name.Line, name.Column))
	key, err := r.read(name, parent.end)
	if err != nil {
		return nil, err
	}
	if name.Kind != yaml.ScalarNode {
		return nil, r.errorf(start, "a key that is a list, a mapping or an alias cannot be read; quote it if it is text")
	}
	from, colon := key.end, r.skipComments(key.end, "")
	hasColon := colon < len(r.text) && r.text[colon] == ':'
	if hasColon {
		from = colon + 1
	}
	entry, err := r.read(value, from)
	if err != nil {
		return nil, err
	}
	entry.named(name.Value, name.Value).key = span{min(start, from), from}
	if !hasColon || strings.HasSuffix(strings.TrimRight(r.text[:entry.key.start], blanks), "?") {
		entry.frozen = &obstacle{start, "is not written as key: value, which is the only form that is edited"}
	}
	if !inFlow {
		r.placeEntry(entry, parent)
	}
	return entry, nil
}

// placeEntry finds the lines of an entry of a block mapping, and learns the
// file's indentation from the first that shows it.
func (r *yamlReader) placeEntry(entry, parent *node) {
	lines := statement{span: span{r.lineStart(entry.key.start), r.nextLine(entry.end)}}
	lines.lead = lines.start
	switch {
	case parent.end > parent.start:
		lines.lead = min(lines.start, r.nextLine(parent.end))
	case parent.start > 0:
		lines.lead = r.commentsAbove(lines.start)
	}
	entry.statements = []statement{lines}
	if !isBlock(entry) {
		return
	}
	step := r.column(entry.start) - r.column(entry.key.start)
	if entry.shape == mapping && r.unit == 0 {
		r.unit = max(step, 0)
	} else if entry.shape == list && r.listIndent < 0 {
		r.listIndent = step
	}
}

// inherit puts the entries of a merge key before the mapping's own.
func (r *yamlReader) inherit(n, merge *node) error {
	sources := []*node{merge}
	if merge.shape == list {
		sources = merge.children
	}
	own := *n
	n.children, n.index, n.merges = nil, nil, true
	for _, from := range sources {
		if from.shape != mapping {
			return r.errorf(merge.key.start, "this is not valid YAML: << takes a mapping or a list of them")
		}
		for _, c := range from.children {
			if hiding := own.child(c.id); hiding != nil {
				hiding.overrides = true
			} else if n.child(c.id) == nil {
				inherited := &node{shape: c.shape, value: c.value, children: c.children, index: c.index, key: merge.key, span: merge.span}
				inherited.frozen = &obstacle{merge.key.start, "is reached through an alias, by the merge key <<, which shares its value with other keys"}
				n.append(inherited.named(c.name, c.id))
			}
		}
	}
	for _, c := range own.children {
		n.append(c)
	}
	return nil
}
