package structured

import "strings"

// A Change is what Set did, with what is needed to revert it.
type Change struct {
	Added, Replaced bool
	// Base is for Retract, after an addition.
	Base Base
	// Previous is for Restore, after a replacement. It is text of the file.
	Previous string
	// DropsComments is set when comments within the old value went with it.
	DropsComments bool
}

// Set gives key a value that Normalize returned, and creates missing parents.
// It changes nothing if the key already has a value that means the same.
func (d *Document) Set(key Key, value any) (Change, error) {
	if err := d.format.CheckKey(key); err != nil {
		return Change{}, err
	}
	if err := d.format.CheckValue(value); err != nil {
		return Change{}, err
	}
	p, err := d.walkToEdit(key)
	if err != nil {
		return Change{}, err
	}
	wanted := nodeOf(value)
	if !p.found() {
		return d.add(p, wanted)
	}
	if p.last().means(wanted) {
		return Change{}, nil
	}
	var u update
	u.extent, err = d.layout.extent(p.parent(), p.last())
	if err != nil {
		return Change{}, err
	}
	if err := d.planUpdate(&u, p, wanted); err != nil {
		return Change{}, err
	}
	for _, step := range u.steps {
		step()
	}
	return Change{Replaced: true, Previous: d.at(u.extent), DropsComments: u.dropsComments}, nil
}

func (d *Document) add(p path, value *node) (Change, error) {
	for _, check := range []func(path) error{d.checkMapping, d.checkThawed, d.checkNotSplit, d.checkHasSection} {
		if err := check(p); err != nil {
			return Change{}, err
		}
	}
	base := d.baseAt(p)
	for depth := len(p.key) - 1; depth > p.depth(); depth-- {
		parent := &node{shape: mapping, fresh: true}
		parent.append(value.named(p.key[depth], p.ids[depth]))
		value = parent
	}
	attach(p, value.named(p.key[p.depth()], p.ids[p.depth()]))
	return Change{Added: true, Base: base}, nil
}

func attach(p path, entry *node) {
	p.last().shape = mapping
	p.last().append(entry)
	p.markDirty()
}

// An update is the steps that change one value. None runs until all are known
// to be possible.
type update struct {
	extent        span
	steps         []func()
	dropsComments bool
}

// planUpdate changes a mapping key by key, so that the entries that stay keep
// their order, spelling and comments.
func (d *Document) planUpdate(u *update, p path, wanted *node) error {
	old := p.last()
	if old.shape != mapping || wanted.shape != mapping || len(old.children) == 0 || len(wanted.children) == 0 {
		return d.planReplacement(u, p, wanted)
	}
	if err := d.checkThawed(p); err != nil {
		return err
	}
	for _, c := range old.children {
		var err error
		switch w := wanted.child(c.id); {
		case w == nil:
			err = d.checkRemovable(p.to(c))
			lines := c.allStatements()
			within := len(lines) > 0 && lines[0].lead > u.extent.start
			u.steps = append(u.steps, func() { d.markRemoved(p.to(c)).withComments = within })
		case !c.means(w):
			err = d.planUpdate(u, p.to(c), w)
		}
		if err != nil {
			return err
		}
	}
	for _, w := range wanted.children {
		if old.child(w.id) == nil {
			u.steps = append(u.steps, func() { attach(p, w) })
		}
	}
	return nil
}

func (d *Document) planReplacement(u *update, p path, wanted *node) error {
	old := p.last()
	if err := d.checkDisposable(p); err != nil {
		return err
	}
	edit, err := d.layout.replace(p.key, p.parent(), old, wanted)
	if err != nil {
		return err
	}
	if old.shape != scalar && d.format.Name != JSON && commentMarks(d.at(edit.span), old) > commentMarks(edit.text, wanted) {
		u.dropsComments = true
	}
	u.steps = append(u.steps, func() {
		old.shape, old.value, old.children, old.index = wanted.shape, wanted.value, wanted.children, wanted.index
		old.readings, old.replaced = nil, true
		d.replacements = append(d.replacements, edit)
		p.markDirty()
	})
	return nil
}

// commentMarks counts each # in the text of a value that is no part of the value.
func commentMarks(text string, value *node) int {
	return strings.Count(text, "#") - strings.Count(Canonical(value.toValue()), "#")
}
