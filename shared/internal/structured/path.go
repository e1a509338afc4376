package structured

import "strings"

// A path is how far a key leads into a document.
type path struct {
	key Key
	// ids is the key as it is compared.
	ids Key
	// nodes starts with the root, and has a node for each name that exists.
	nodes []*node
}

func (p path) found() bool   { return len(p.nodes) > len(p.key) }
func (p path) depth() int    { return len(p.nodes) - 1 }
func (p path) last() *node   { return p.nodes[len(p.nodes)-1] }
func (p path) parent() *node { return p.nodes[len(p.nodes)-2] }

func (p path) to(n *node) path {
	return path{p.key.child(n.name), p.ids.child(n.id), append(p.nodes[:len(p.nodes):len(p.nodes)], n)}
}

func (p path) upTo(depth int) path { return path{p.key[:depth], p.ids[:depth], p.nodes[:depth+1]} }

func (p path) markDirty() {
	for _, n := range p.nodes {
		n.dirty = true
	}
}

// walk follows a key through the tree, with its pending edits.
func (d *Document) walk(key Key) (path, error) {
	if ini, isINI := d.layout.(*iniLayout); isINI {
		var err error
		key, err = ini.resolve(d.root, key)
		if err != nil {
			return path{}, err
		}
	}
	return d.follow(key), nil
}

// follow is walk for a key that is spelled as the tree has it.
func (d *Document) follow(key Key) path {
	p := path{key, d.format.fold(key), []*node{d.root}}
	for _, id := range p.ids {
		next := p.last().child(id)
		if next == nil || next.gone() {
			break
		}
		p.nodes = append(p.nodes, next)
	}
	return p
}

// walkToEdit is walk, after writing out any pending edit that lies in the way.
// Edits of unrelated keys, and additions to one mapping, never do.
func (d *Document) walkToEdit(key Key) (path, error) {
	p, err := d.walk(key)
	if err != nil {
		return p, err
	}
	last := p.last()
	inTheWay := last.dirty || last.fresh
	if !p.found() {
		inTheWay = last.child(p.ids[p.depth()]) != nil || last.fresh && last.shape != mapping
	}
	for _, n := range p.nodes {
		inTheWay = inTheWay || n.replaced
	}
	if !inTheWay {
		return p, nil
	}
	if err := d.flush(); err != nil {
		return p, err
	}
	return d.walk(key)
}

// checkThawed refuses an edit at the end of a path.
func (d *Document) checkThawed(p path) error {
	for depth, n := range p.nodes {
		if n.frozen != nil {
			return d.errorf(n.frozen.at, "%s %s", describe(p.key[:depth]), n.frozen.reason)
		}
	}
	return nil
}

// checkDisposable refuses to drop the text at the end of a path.
func (d *Document) checkDisposable(p path) error {
	if err := d.checkThawed(p); err != nil {
		return err
	}
	if n := p.last().find(func(n *node) bool { return n.aliased }); n != nil {
		return d.errorf(n.frozen.at, "a part of %s %s", p.key, n.frozen.reason)
	}
	return nil
}

// checkMapping refuses a key that goes on past a value with no keys.
func (d *Document) checkMapping(p path) error {
	n, name := p.last(), describe(p.key[:p.depth()])
	switch {
	case p.found() || n.shape == mapping || n.isVacant():
		return nil
	case n.shape == list:
		return d.errorf(n.key.start, "%s is a list, so it has no key %q; a list is set as a whole", name, p.key[p.depth()])
	}
	return d.errorf(n.key.start, "%s is a single value, so it has no key %q", name, p.key[p.depth()])
}

// checkNotSplit refuses to create a, then b in it, beside a name "a.b".
func (d *Document) checkNotSplit(p path) error {
	depth := p.depth()
	for end := depth + 2; end <= len(p.key); end++ {
		if n := p.last().child(strings.Join(p.ids[depth:end], ".")); n != nil && n.stays() {
			meant := append(p.key[:depth].child(n.name), p.key[end:]...)
			return d.errorf(n.key.start, "%q is one name here, with its dots; write the key as %s", n.name, meant)
		}
	}
	return nil
}

func describe(key Key) string {
	if len(key) == 0 {
		return "the document"
	}
	return key.String()
}
