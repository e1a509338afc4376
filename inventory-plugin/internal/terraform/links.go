package terraform

import (
	"slices"
	"strings"
)

// links finds the resources that refer to a machine, or that it refers to.
type links struct {
	byType map[string][]*Resource
	// indexes has, for a type and an attribute, the resources by that attribute's value in lower case.
	indexes map[[2]string]map[string][]*Attributes
}

// newLinks spans several states, since addresses are often kept in a project of their own.
func newLinks(states []*State) *links {
	l := &links{byType: map[string][]*Resource{}, indexes: map[[2]string]map[string][]*Attributes{}}
	for _, state := range states {
		for _, r := range state.Resources {
			l.byType[r.Type] = append(l.byType[r.Type], r)
		}
		for _, r := range state.data {
			l.byType["data."+r.Type] = append(l.byType["data."+r.Type], r)
		}
	}
	return l
}

// find returns the resources of a type whose attribute has one of the values, in the order of those. Case
// counts for nothing, since Azure spells one ID in several ways. The type of a data source starts with "data.".
func (l *links) find(resourceType, attribute string, values ...string) (found related) {
	key := [2]string{resourceType, attribute}
	if l.indexes[key] == nil {
		l.indexes[key] = map[string][]*Attributes{}
		for _, r := range l.byType[resourceType] {
			a, err := r.Attributes()
			if err != nil {
				continue // A state that old is refused for its machines.
			}
			for _, text := range a.texts(attribute) {
				l.indexes[key][strings.ToLower(text)] = append(l.indexes[key][strings.ToLower(text)], a)
			}
		}
	}
	for _, text := range values {
		found = append(found, l.indexes[key][strings.ToLower(text)]...)
	}
	return found
}

// related are resources that links found.
type related []*Attributes

func (r related) texts(path string) (all []string) {
	for _, a := range r {
		all = append(all, a.texts(path)...)
	}
	return all
}

func (r related) where(keep func(*Attributes) bool) related {
	return slices.DeleteFunc(r, func(a *Attributes) bool { return !keep(a) })
}
