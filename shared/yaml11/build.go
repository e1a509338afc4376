package yaml11

import (
	"fmt"

	"go.yaml.in/yaml/v3"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11/internal/syntax"
)

const (
	maxDepth = 500

	// Aliases may add this many values to a stream, and so many more for each
	// byte of it. A long scalar counts once for each bytesPerValue.
	aliasAllowance        = 1_000_000
	aliasAllowancePerByte = 10
	bytesPerValue         = 64
)

// A builder turns syntax trees into resolved ones.
type builder struct {
	dialect     Dialect
	merges      bool // whether << is a merge key
	aliasBudget int
	spare       []Node

	// These describe the current document.
	anchors    map[string]*anchor
	duplicates []Duplicate
	size       int // values so far, with aliases expanded
	deepest    int // greatest depth so far, with aliases expanded
	unsafe     bool
}

// An anchor's node is nil until all of it has been built.
type anchor struct {
	node               *Node
	line, size, height int
}

func errorAt(n *yaml.Node, format string, args ...any) error {
	return &syntax.Error{Line: n.Line, Column: n.Column, Message: fmt.Sprintf(format, args...)}
}

// newNode allocates in growing batches, which spares the collector.
func (b *builder) newNode(line, column int) *Node {
	if len(b.spare) == 0 {
		b.spare = make([]Node, min(max(b.size, 8), 256))
	}
	n := &b.spare[0]
	b.spare = b.spare[1:]
	b.size++
	n.Line, n.Column = line, column
	return n
}

func (b *builder) document(root *yaml.Node) (Document, error) {
	b.anchors, b.duplicates = nil, nil
	n, err := b.build(root, 1, false)
	return Document{Root: n, Duplicates: b.duplicates}, err
}

func (b *builder) build(src *yaml.Node, depth int, isKey bool) (*Node, error) {
	if src.Kind == yaml.AliasNode {
		return b.alias(src, depth)
	}
	if err := b.reach(src, depth); err != nil {
		return nil, err
	}
	if src.Anchor == "" {
		return b.value(src, depth, isKey)
	}

	if earlier := b.anchors[src.Anchor]; earlier != nil && b.dialect == Ansible {
		return nil, errorAt(src, "anchor &%s is already defined on line %d, and Ansible allows each name once", src.Anchor, earlier.line)
	}
	if b.anchors == nil {
		b.anchors = map[string]*anchor{}
	}
	a := &anchor{line: src.Line}
	b.anchors[src.Anchor] = a
	size, deepest := b.size, b.deepest
	b.deepest = depth
	n, err := b.value(src, depth, isKey)
	a.node, a.size, a.height = n, b.size-size, b.deepest-depth
	b.deepest = max(b.deepest, deepest)
	return n, err
}

func (b *builder) reach(src *yaml.Node, depth int) error {
	if depth > maxDepth {
		return errorAt(src, "nesting is deeper than the limit of %d levels", maxDepth)
	}
	b.deepest = max(b.deepest, depth)
	return nil
}

func (b *builder) alias(src *yaml.Node, depth int) (*Node, error) {
	a := b.anchors[src.Value]
	switch {
	case b.dialect == CloudFormation:
		return nil, errorAt(src, "CloudFormation does not allow aliases; write out the value of *%s", src.Value)
	case a == nil:
		return nil, errorAt(src, "alias *%s has no anchor in this document", src.Value)
	case a.node == nil:
		return nil, errorAt(src, "alias *%s is inside the value that it refers to", src.Value)
	}
	b.size += a.size
	b.aliasBudget -= a.size
	if b.aliasBudget < 0 {
		return nil, errorAt(src, "aliases expand past the limit of %d values plus %d for each byte of input", aliasAllowance, aliasAllowancePerByte)
	}
	return a.node, b.reach(src, depth+a.height)
}

func (b *builder) value(src *yaml.Node, depth int, isKey bool) (*Node, error) {
	n := b.newNode(src.Line, src.Column)
	n.Tag = syntax.Tag(src)
	if src.Kind == yaml.ScalarNode {
		b.size += len(src.Value) / bytesPerValue
		return n, b.scalar(n, src, isKey)
	}

	if n.Tag == TagUnsafe && b.dialect == Ansible && !b.unsafe {
		b.unsafe = true
		defer func() { b.unsafe = false }()
	}
	fill := b.sequence
	if src.Kind == yaml.MappingNode {
		fill = b.mapping
	}
	if err := fill(n, src, depth); err != nil {
		return nil, err
	}
	if n.Tag != "" {
		if err := applyCollectionTag(n, b.dialect); err != nil {
			return nil, errorAt(src, "%v", err)
		}
	}
	return n, nil
}

func (b *builder) scalar(n *Node, src *yaml.Node, isKey bool) (err error) {
	n.Plain = syntax.IsPlain(src)
	terraformBlock := b.dialect == Terraform && src.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	switch {
	case n.Tag != "":
		n.Scalar, err = resolveTagged(n.Tag, src.Value, n.Plain || terraformBlock, b.dialect)
	case terraformBlock:
		n.Scalar, err = resolveTerraformBlock(src.Value)
	case !n.Plain:
		n.Scalar = Scalar{Kind: String, Rule: RuleQuoted, Text: src.Value}
	case isKey:
		n.Scalar, err = resolveKey(src.Value, b.dialect)
	default:
		n.Scalar, err = resolve(src.Value, b.dialect)
	}
	if err != nil {
		return errorAt(src, "%v", err)
	}
	if n.Tag == "!vault-encrypted" && b.dialect == Ansible {
		n.Tag = TagVault
	}
	if b.unsafe && !isKey && n.Kind == String && n.Tag != TagVault {
		n.Tag = TagUnsafe
	}
	return nil
}

func (b *builder) sequence(n *Node, src *yaml.Node, depth int) (err error) {
	n.Kind, n.Items = Sequence, make([]*Node, len(src.Content))
	for i, item := range src.Content {
		n.Items[i], err = b.build(item, depth+1, false)
		if err != nil {
			return err
		}
	}
	return nil
}
