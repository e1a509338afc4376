package model

import (
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

// Set holds at most one assignment for each name, sorted by name. A Set is never changed, so hosts can share one.
type Set []*Var

// Combiner decides what happens when a name is assigned twice. The zero Combiner keeps the later value.
type Combiner struct {
	// Merge is Ansible's hash_behaviour=merge: two mappings are merged.
	Merge bool
}

// Fold returns the outcome of a series of assignments, each name at the place of its first.
func (c Combiner) Fold(vars []*Var) []*Var {
	if len(vars) < 2 {
		return vars
	}
	folded := make([]*Var, 0, len(vars))
	index := map[string]int{}
	for _, v := range vars {
		if i, ok := index[v.Name]; ok {
			folded[i] = c.combine(folded[i], v)
		} else {
			index[v.Name] = len(folded)
			folded = append(folded, v)
		}
	}
	return folded
}

// Set returns the outcome of a series of assignments.
func (c Combiner) Set(vars []*Var) Set {
	set := c.Fold(vars)
	if len(set) > 1 {
		slices.SortFunc(set, func(a, b *Var) int { return strings.Compare(a.Name, b.Name) })
	}
	return set
}

// Overlay returns base with top laid over it.
func (c Combiner) Overlay(base, top Set) Set {
	if len(top) == 0 {
		return base
	}
	if len(base) == 0 {
		return top
	}
	out := make(Set, 0, len(base)+len(top))
	if base[len(base)-1].Name < top[0].Name {
		return append(append(out, base...), top...)
	}
	// Names that one file sets tend to sort together, so a search skips most comparisons.
	before, _ := base.find(top[0].Name)
	out, base = append(out, base[:before]...), base[before:]
	if top[len(top)-1].Name < base[0].Name {
		return append(append(out, top...), base...)
	}
	for len(base) > 0 && len(top) > 0 {
		switch order := strings.Compare(base[0].Name, top[0].Name); {
		case order < 0:
			out, base = append(out, base[0]), base[1:]
		case order > 0:
			out, top = append(out, top[0]), top[1:]
		default:
			out, base, top = append(out, c.combine(base[0], top[0])), base[1:], top[1:]
		}
	}
	return append(append(out, base...), top...)
}

func (c Combiner) combine(base, top *Var) *Var {
	if !c.Merge {
		return top
	}
	merged := *top
	merged.Value, merged.Index = value.Merge(base.Value, top.Value), 0
	// What is merged with the content of a vault is as secret as the vault.
	merged.Origin.Encrypted = top.Origin.Encrypted || base.Origin.Encrypted && merged.Value != top.Value
	return &merged
}

// Get returns the assignment of that name, or nil.
func (s Set) Get(name string) *Var {
	if i, ok := s.find(name); ok {
		return s[i]
	}
	return nil
}

func (s Set) find(name string) (int, bool) {
	return slices.BinarySearchFunc(s, name, func(v *Var, name string) int { return strings.Compare(v.Name, name) })
}

// AsMap returns assignments with distinct names as a mapping.
func AsMap(vars []*Var) *value.Map {
	m := &value.Map{Entries: make([]value.Entry, len(vars))}
	for i, v := range vars {
		m.Entries[i] = value.Entry{Key: v.Name, Value: v.Value}
	}
	return m
}

// VarsOf returns the entries of a mapping as assignments in a file.
func VarsOf(m *value.Map, file Origin) []*Var {
	vars := make([]*Var, len(m.Entries))
	for i, e := range m.Entries {
		vars[i] = &Var{Name: value.KeyText(e.Key), Value: e.Value, Origin: file.At(e.Line)}
	}
	return vars
}
