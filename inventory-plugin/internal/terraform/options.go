package terraform

import "slices"

// Options say which resources of one state are hosts. The zero Options finds declared hosts and the machines
// of the built-in types.
type Options struct {
	// NoMachines turns the built-in types off, but for those that Types names.
	NoMachines bool
	// PreferPrivate tries a built-in type's private address before its public one.
	PreferPrivate bool
	// AllowTemplates leaves the strings of declared hosts and groups unmarked, so that Ansible templates them.
	AllowTemplates bool
	// Common applies to every machine.
	Common Mapping
	// Types adds resource types, or adjusts built-in ones. A nil Mapping turns its type off.
	Types map[string]*Mapping
}

// Mapping makes a host of a resource. Its strings, but for Groups, are attribute paths.
type Mapping struct {
	Name    []string // the first that has a value counts
	Address []string // likewise
	Groups  []string
	GroupBy []GroupKey
	Vars    []Export
}

func (m Mapping) paths() []string {
	paths := slices.Concat(m.Name, m.Address)
	for _, key := range m.GroupBy {
		paths = append(paths, key.Path)
	}
	for _, export := range m.Vars {
		paths = append(paths, export.Path)
	}
	return paths
}

// GroupKey puts a host in a group for each value of an attribute.
type GroupKey struct {
	Path, Prefix string
}

// Export makes a variable of an attribute.
type Export struct {
	Name, Path string
}
