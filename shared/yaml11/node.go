package yaml11

import "fmt"

// The tags that Ansible adds to YAML.
const (
	// TagVault marks a String that holds an encrypted envelope.
	TagVault = "!vault"
	// TagUnsafe marks a value that Ansible must not template. In the Ansible
	// dialect the strings inside an unsafe collection carry it too.
	TagUnsafe = "!unsafe"
)

// A Node is one loaded value. Aliases and merge keys are already applied: an
// alias is the very Node that its anchor marks, so a tree is to be read, not
// modified.
type Node struct {
	// Scalar holds the Kind of every node, and the rest only of scalars.
	Scalar
	// Plain is true for a scalar that has neither quotes nor a block indicator.
	Plain bool
	// Tag is the explicit tag, such as "!Ref" or "!!str"; usually it is empty.
	Tag string
	// Line and Column start at 1. Columns count characters.
	Line, Column int

	// Items holds the elements of a Sequence.
	Items []*Node
	// Pairs holds the entries of a Mapping, in the order in which their keys
	// first appear. Of keys that the dialect takes as equal, one remains.
	Pairs []Pair
}

// A Pair is one entry of a mapping.
type Pair struct {
	// Name is the key as the consumer writes it in JSON: "true" for on.
	Name string
	// Key is always a scalar.
	Key, Value *Node
}

// Get returns the value of the entry with that name. It returns nil when there
// is none, or when n is nil or no mapping, so calls can be chained.
func (n *Node) Get(name string) *Node {
	if n == nil {
		return nil
	}
	for i := len(n.Pairs) - 1; i >= 0; i-- {
		if n.Pairs[i].Name == name {
			return n.Pairs[i].Value
		}
	}
	return nil
}

// Value returns a fresh copy of the tree as Go values: map[string]any, []any,
// and what [Scalar.Value] returns. Tags and key order are dropped.
func (n *Node) Value() any {
	switch n.Kind {
	case Sequence:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.Value()
		}
		return items
	case Mapping:
		entries := make(map[string]any, len(n.Pairs))
		for _, pair := range n.Pairs {
			entries[pair.Name] = pair.Value.Value()
		}
		return entries
	default:
		return n.Scalar.Value()
	}
}

// A Document is one document of a stream.
type Document struct {
	// Root is never nil. An empty document has a Null root.
	Root *Node
	// Duplicates lists the keys that repeat an earlier key of their mapping.
	// The last value has won; whether to warn or to fail is the caller's choice.
	// A key that overrides a merged one is no duplicate.
	Duplicates []Duplicate
	// JSON is true when the text was read as JSON and not as YAML.
	JSON bool
}

// A Duplicate is a key that was written twice in one mapping, perhaps in two
// spellings, such as yes and on.
type Duplicate struct {
	First, Second *Node
}

// String describes the duplicate, for a message about the position of Second.
func (d Duplicate) String() string {
	if d.First.Text != d.Second.Text {
		return fmt.Sprintf("duplicate key %q: it is the same key as %q on line %d", d.Second.Text, d.First.Text, d.First.Line)
	}
	return fmt.Sprintf("duplicate key %q: it is already set on line %d", d.Second.Text, d.First.Line)
}

// An Error is a fault at a place in a file.
type Error struct {
	// File is the name given to Load. It may be empty.
	File string
	// Line and Column start at 1.
	Line, Column int
	Message      string
}

// Error returns "file:line:column: message".
func (e *Error) Error() string {
	if e.File == "" {
		return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}
