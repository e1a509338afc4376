package structured

import (
	"maps"
	"slices"
)

type shape uint8

const (
	scalar shape = iota
	list
	mapping
)

// A node is a value, and the entry or item that holds it.
type node struct {
	shape shape
	value any // of a scalar
	// readings are what else an INI value, which has no type, can stand for.
	readings func() []any
	children []*node
	index    map[string]*node

	// name is as written, and id is the name as it is compared.
	name, id string
	// key is the name in the text, and span the value.
	key span
	span
	// statements are the whole lines that are this node's, outside brackets.
	statements []statement
	// bracketed is set for a collection within { } or [ ].
	bracketed bool
	// implicit is set for a TOML table that exists only through its children.
	implicit bool
	// frozen says why nothing at or below this node may be edited.
	frozen *obstacle
	// aliased is set for a YAML node that an alias repeats.
	aliased bool
	// merges is set for a YAML mapping with a merge key, and overrides for an
	// entry that hides one from there.
	merges, overrides bool

	// fresh is set for a node that is not in the text yet, and replaced for one
	// whose value is not. dirty is set for any with a pending edit at or below it.
	fresh, replaced, dirty bool
	removed                *removal
}

// A statement is a run of whole lines. The comments and blank lines above it
// start at lead.
type statement struct {
	span
	lead   int
	header bool
}

// A splitter divides a text into statements, in order.
type splitter struct {
	// done is where the last statement ended.
	done int
}

func (p *splitter) next(s source, start, end int, header bool) statement {
	st := statement{span{s.lineStart(start), s.nextLine(end)}, p.done, header}
	p.done = st.end
	return st
}

// An obstacle completes a sentence about a key, and points into the text.
type obstacle struct {
	at     int
	reason string
}

// nodeOf returns a value as fresh nodes, with names in order.
func nodeOf(value any) *node {
	n := &node{fresh: true}
	switch value := value.(type) {
	case []any:
		n.shape = list
		for _, item := range value {
			n.children = append(n.children, nodeOf(item))
		}
	case map[string]any:
		n.shape = mapping
		for _, name := range slices.Sorted(maps.Keys(value)) {
			n.append(nodeOf(value[name]).named(name, name))
		}
	default:
		n.value = value
	}
	return n
}

func (n *node) named(name, id string) *node {
	n.name, n.id = name, id
	return n
}

func (n *node) append(child *node) {
	const worthIndexing = 8
	n.children = append(n.children, child)
	if n.index != nil {
		n.index[child.id] = child
	} else if len(n.children) > worthIndexing {
		n.index = map[string]*node{}
		for _, c := range n.children {
			n.index[c.id] = c
		}
	}
}

// child returns an entry of a mapping, even one that is marked as removed.
func (n *node) child(id string) *node {
	if n.index != nil || n.shape != mapping {
		return n.index[id]
	}
	for _, c := range n.children {
		if c.id == id {
			return c
		}
	}
	return nil
}

// written returns the children that are in the text. Fresh ones follow them.
func (n *node) written() []*node {
	count := len(n.children)
	for count > 0 && n.children[count-1].fresh {
		count--
	}
	return n.children[:count]
}

// gone reports whether pending removals take the node away.
func (n *node) gone() bool {
	return n.removed != nil || n.implicit && n.dirty && !slices.ContainsFunc(n.children, (*node).stays)
}

func (n *node) stays() bool { return !n.gone() }

func (n *node) toValue() any {
	switch n.shape {
	case list:
		items := make([]any, len(n.children))
		for i, c := range n.children {
			items[i] = c.toValue()
		}
		return items
	case mapping:
		entries := make(map[string]any, len(n.children))
		for _, c := range n.children {
			if c.stays() {
				entries[c.name] = c.toValue()
			}
		}
		return entries
	}
	return n.value
}

// means reports whether a node of the text has the wanted value.
func (n *node) means(wanted *node) bool {
	if wanted.shape != n.shape {
		// YAML's "key:" is both null and a mapping that has no entries yet.
		return n.isVacant() && wanted.shape == mapping && wanted.dirty && !slices.ContainsFunc(wanted.children, (*node).stays)
	}
	switch n.shape {
	case list:
		return slices.EqualFunc(n.children, wanted.children, (*node).means)
	case mapping:
		count := 0
		for _, w := range wanted.children {
			if w.gone() {
				continue
			}
			count++
			if c := n.child(w.id); c == nil || !c.means(w) {
				return false
			}
		}
		return count == len(n.children)
	}
	same := func(value any) bool { return value == wanted.value || Canonical(value) == Canonical(wanted.value) }
	return same(n.value) || n.readings != nil && slices.ContainsFunc(n.readings(), same)
}

// isVacant reports whether the node is a YAML key with nothing after its colon.
func (n *node) isVacant() bool {
	return n.shape == scalar && n.value == nil && n.start == n.end && n.readings == nil && !n.fresh && !n.replaced
}

// find returns the first node at or below n that passes the test, or nil.
func (n *node) find(test func(*node) bool) *node {
	if test(n) {
		return n
	}
	for _, c := range n.children {
		if found := c.find(test); found != nil {
			return found
		}
	}
	return nil
}

// allStatements returns the statements at and below n, in the order of the text.
func (n *node) allStatements() []statement {
	var all []statement
	n.find(func(c *node) bool {
		all = append(all, c.statements...)
		return false
	})
	slices.SortFunc(all, func(a, b statement) int { return a.start - b.start })
	return all
}
