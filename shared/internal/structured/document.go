package structured

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

// MaxSize is the size in bytes of the largest document that is read.
const MaxSize = 32 << 20

const byteOrderMark = "\uFEFF"

var errSideEffect = errors.New("the edit would also change how the text around it is read, so it is not made; " +
	"look for unusual syntax or indentation beside the key")

// A Document is a parsed file with its pending edits. An edit that fails leaves
// it as it was. It is not for concurrent use.
type Document struct {
	format Format
	bom    string
	source
	layout layout
	root   *node

	// replacements and removals are pending. So is each fresh node of the tree.
	replacements []splice
	removals     []*removal
}

// Parse reads a file's content. Empty content is a document without keys.
func Parse(format Format, content []byte) (*Document, error) {
	if len(content) > MaxSize {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", MaxSize>>20)
	}
	d := &Document{format: format}
	text, hasMark := strings.CutPrefix(string(content), byteOrderMark)
	if hasMark {
		d.bom = byteOrderMark
	}
	s := newSource(text)
	if at := bytes.IndexByte(content, 0); at >= 0 {
		return nil, s.errorf(at, "the file holds a NUL byte, so it is binary or UTF-16; only UTF-8 text is edited")
	}
	var err error
	d.source = s
	d.layout, d.root, err = format.parse(s)
	if err != nil {
		return nil, err
	}
	return d, nil
}

// Get returns the value at key, or nothing if there is none. An INI value has
// no type, so its text is followed by each other value that it can stand for.
func (d *Document) Get(key Key) ([]any, error) {
	p, err := d.walk(key)
	if err != nil || !p.found() {
		return nil, err
	}
	n := p.last()
	if n.readings != nil {
		return append([]any{n.value}, n.readings()...), nil
	}
	return []any{n.toValue()}, nil
}

// Bytes returns the content with every edit made. It fails if the result would
// not read as the edits intend, and the Document is then of no further use.
func (d *Document) Bytes() ([]byte, error) {
	if err := d.flush(); err != nil {
		return nil, err
	}
	content := []byte(d.bom + d.stored())
	if len(content) > MaxSize {
		return nil, fmt.Errorf("the edit would take the file past the limit of %d MiB, and could then never be undone", MaxSize>>20)
	}
	return content, nil
}

// Reparses says that after Bytes, the Document is what Parse makes of them.
func (*Document) Reparses() {}

// flush writes the pending edits into the text. Removals go last, on a tree of
// their own, so that no two splices have to agree on a comma.
func (d *Document) flush() error {
	if !d.root.dirty {
		return nil
	}
	removals := d.removals
	for _, r := range removals {
		r.node.removed = nil
	}
	if splices := d.additions(d.replacements, nil, d.root); len(splices) > 0 {
		if err := d.rewrite(splices); err != nil {
			return err
		}
	}
	d.replacements, d.removals = nil, nil
	if len(removals) == 0 {
		return nil
	}
	return d.rewrite(d.deletions(removals))
}

// additions appends the splices for fresh entries, the deepest first.
func (d *Document) additions(splices []splice, key Key, n *node) []splice {
	if !n.dirty || n.replaced {
		return splices
	}
	written := n.written()
	for _, c := range written {
		if c.dirty {
			splices = d.additions(splices, key.child(c.name), c)
		}
	}
	if fresh := n.children[len(written):]; len(fresh) > 0 {
		splices = append(splices, d.layout.add(key, n, fresh)...)
	}
	return splices
}

// rewrite makes the splices, provided that the result means what the tree does.
func (d *Document) rewrite(splices []splice) error {
	return d.adopt(d.apply(splices), func(root *node) bool { return root.means(d.root) })
}

func (d *Document) adopt(next source, isRight func(root *node) bool) error {
	layout, root, err := d.format.parse(next)
	switch {
	case err == nil && isRight(root):
		d.source, d.layout, d.root = next, layout, root
		return nil
	case next.unended: // A YAML block scalar that comes to stand last needs its line end.
		next.unended = false
		return d.adopt(next, isRight)
	}
	return errSideEffect
}
