package structured

import (
	"fmt"
	"slices"
	"strings"
)

// resolve returns the key by which the tree knows a setting, and refuses one
// that is most likely a mistake for a key in the file.
func (l *iniLayout) resolve(root *node, key Key) (Key, error) {
	if len(key) == 0 || len(key) > 2 {
		return key, nil
	}
	if l.name == php {
		return l.resolveDirective(root, key)
	}
	if section := root.child(key[0]); section != nil && l.name == "" && len(key) == 2 {
		if n := section.child(l.foldKey(key[1])); n != nil && n.name != key[1] {
			return nil, l.errorf(n.key.start, "the key is spelled %q here, and only some readers ignore case; spell it the same", n.name)
		}
	}
	return key, nil
}

// resolveDirective finds a directive in any section, since PHP ignores all but
// those for a path or a host.
func (l *iniLayout) resolveDirective(root *node, key Key) (Key, error) {
	if len(key) == 2 && isPerPath(key[0]) {
		return key, nil
	}
	name := key[len(key)-1]
	var found *node
	for _, section := range append([]*node{root}, root.children...) {
		n := section.child(name)
		switch {
		case n == nil || n.shape == mapping || n.gone() || isPerPath(section.name):
			continue
		case found != nil:
			return nil, l.repeated(found, n)
		case section == root:
			key = Key{name}
		default:
			key = Key{section.name, name}
		}
		found = n
	}
	return key, nil
}

// isPerPath reports whether a section of php.ini is one like [PATH=/srv].
func isPerPath(section string) bool { return strings.Contains(section, "=") }

// checkHasSection refuses to add an INI key above the sections, where its
// reader would ignore it or fail.
func (d *Document) checkHasSection(p path) error {
	if err := d.checkNotInSection(p); err != nil || len(p.key) > 1 || d.format.Dialect == "" || d.format.Dialect == php {
		return err
	}
	return fmt.Errorf("%s has no keys outside a section; give the section, and then the key", d.format.Dialect)
}

// checkNotInSection refuses a lone name that a section has, in an INI file with
// no keys outside its sections.
func (d *Document) checkNotInSection(p path) error {
	if d.format.Name != INI || d.format.Dialect == php || len(p.key) > 1 ||
		slices.ContainsFunc(d.root.children, func(n *node) bool { return n.shape != mapping }) {
		return nil
	}
	id := d.format.fold(Key{"", p.key[0]})[1]
	for _, section := range d.root.children {
		if n := section.child(id); n != nil {
			return d.errorf(n.key.start, "%q is in a section; write the key as %s", n.name, Key{section.name, n.name})
		}
	}
	return nil
}
