package structured

import "cmp"

// A removal is a pending one.
type removal struct {
	key  Key
	node *node
	// withComments takes the comments above the entry too.
	withComments bool
	// empty spells the parent, should nothing be left in it.
	empty string
}

// Remove takes out a key and its value, and reports whether it was there. Its
// parents stay, and so do the comments above it.
func (d *Document) Remove(key Key) (bool, error) {
	p, err := d.walk(key)
	if err == nil && p.found() {
		p, err = d.walkToEdit(key)
	}
	switch {
	case err != nil:
		return false, err
	case !p.found() && p.last().shape == list:
		return false, d.checkMapping(p)
	case !p.found():
		return false, cmp.Or(d.checkNotSplit(p), d.checkNotInSection(p))
	}
	if err := d.checkRemovable(p); err != nil {
		return false, err
	}
	d.markRemoved(p)
	return true, nil
}

func (d *Document) checkRemovable(p path) error {
	if n := p.last(); n.overrides {
		return d.errorf(n.key.start, "%s also comes through an alias, so removing it here would not take it away", p.key)
	}
	return d.checkDisposable(p)
}

func (d *Document) markRemoved(p path) *removal {
	r := &removal{key: p.key, node: p.last(), empty: "{}"}
	r.node.removed = r
	d.removals = append(d.removals, r)
	p.markDirty()
	return r
}

// deletions marks the removals on the present tree, and returns their splices.
func (d *Document) deletions(removals []*removal) []splice {
	paths := make([]path, len(removals))
	for i, r := range removals {
		paths[i] = d.follow(r.key)
	}
	for i, p := range paths {
		p.last().removed = removals[i]
		p.markDirty()
	}
	var splices []splice
	done := map[*node]bool{}
	for i, p := range paths {
		if !done[p.parent()] {
			done[p.parent()] = true
			splices = append(splices, d.layout.remove(p.parent(), removals[i].empty)...)
		}
	}
	return splices
}
