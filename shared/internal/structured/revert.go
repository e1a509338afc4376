package structured

import "slices"

// A Base is the deepest mapping on a key's path that was there before the key
// was added. It holds no text of the file but brackets and white space.
type Base struct {
	// Depth is the number of names that lead to it.
	Depth int `json:"depth"`
	// Empty is how it was spelled, if it had no entries.
	Empty *string `json:"empty,omitempty"`
	// Implicit is set for a TOML table that had no header.
	Implicit bool `json:"implicit,omitempty"`
}

func (d *Document) baseAt(p path) Base {
	n := p.last()
	base := Base{Depth: p.depth(), Implicit: n.implicit}
	hasBrackets := n.bracketed && (n.start == n.end || isBlank(d.text[n.start+1:n.end-1]))
	if len(n.children) == 0 && !n.fresh && (hasBrackets || d.format.Name == YAML && n.start == n.end) {
		base.Empty = new(d.at(n.span))
	}
	return base
}

// Shared returns the base of key, given that another key was added earlier on
// the base other. What was created for that one goes with whichever leaves last.
func (b Base) Shared(key, otherKey Key, other Base) Base {
	common := 0
	for common < min(len(key), len(otherKey))-1 && key[common] == otherKey[common] {
		common++
	}
	if other.Depth < min(common, b.Depth) || other.Depth == common && common == b.Depth {
		return other
	}
	return b
}

// Retract reverts an addition. It removes the key, and the parents below base
// that hold nothing else, not even a comment.
func (d *Document) Retract(key Key, base Base) error {
	p, err := d.walkFlushed(key)
	if err != nil || !p.found() {
		return err
	}
	for p.depth() > base.Depth+1 && len(p.parent().children) == 1 && !d.hasCommentAbove(p.last()) {
		p = p.upTo(p.depth() - 1)
	}
	if err := d.checkDisposable(p); err != nil {
		return err
	}
	r := d.markRemoved(p)
	if p.depth() == base.Depth+1 && base.Empty != nil {
		r.empty = *base.Empty
	}
	if err := d.flush(); err != nil {
		return err
	}
	if p.depth() > base.Depth+1 || base.Implicit {
		return d.dropIdleHeader(p.key[:p.depth()-1])
	}
	return nil
}

func (d *Document) hasCommentAbove(n *node) bool {
	return len(n.statements) > 0 && !n.statements[0].header && !isBlank(d.text[n.statements[0].lead:n.statements[0].start])
}

// dropIdleHeader removes the header of a TOML table that holds only tables.
func (d *Document) dropIdleHeader(key Key) error {
	p := d.follow(key)
	if d.format.Name != TOML || !p.found() {
		return nil
	}
	table := p.last()
	if !hasHeader(table) || len(table.children) == 0 || slices.ContainsFunc(table.children, isInBody) {
		return nil
	}
	return d.rewrite([]splice{d.removeStatement(table.statements[0])})
}

// Restore reverts a replacement, given its Change.Previous.
func (d *Document) Restore(key Key, previous string) error {
	p, err := d.walkFlushed(key)
	if err != nil || !p.found() {
		return err
	}
	if err := d.checkThawed(p); err != nil {
		return err
	}
	extent, err := d.layout.extent(p.parent(), p.last())
	if err != nil {
		return err
	}
	current := *p.last()
	err = d.adopt(d.apply([]splice{{span: extent, text: previous, verbatim: true}}), func(root *node) bool {
		restored := root
		for _, id := range p.ids {
			restored = restored.child(id)
			if restored == nil {
				return false
			}
		}
		*p.last() = *restored
		return root.means(d.root)
	})
	*p.last() = current
	return err
}

func (d *Document) walkFlushed(key Key) (path, error) {
	if err := d.flush(); err != nil {
		return path{}, err
	}
	return d.walk(key)
}
