// Package model holds hosts and groups, with what the sources say about each and where they say it. It also has the
// rules for their names: ranges, ports and patterns.
package model

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

const (
	// PriorityVar orders groups of one depth. In a source it is a setting of the group, and no variable.
	PriorityVar = "ansible_group_priority"
	// DefaultPriority is the priority of a group that sets none.
	DefaultPriority = 1

	maxHosts = 1_000_000
)

// Var is one assignment of a variable.
type Var struct {
	Name   string
	Value  any
	Origin Origin
	// Index is above zero for an assignment that hosts inherit, and then unique among those.
	Index int
}

// Host is a machine of the inventory.
type Host struct {
	Name   string
	Origin Origin   // its first mention
	Index  int      // its place in Inventory.Hosts; -1 for the implicit localhost
	Groups []*Group // the groups that name it themselves
	Vars   []*Var   // every assignment in the sources, in order
}

// Inventory is the sum of the sources. Its slices are in the order of first mention.
type Inventory struct {
	Hosts          []*Host
	Groups         []*Group
	All, Ungrouped *Group
	Notes
	// ValidGroupNames is Ansible's force_valid_group_names. See GroupName.
	ValidGroupNames bool

	hosts  map[string]*Host
	groups map[string]*Group
}

// New returns an inventory with only the groups all and ungrouped.
func New() *Inventory {
	inv := &Inventory{hosts: map[string]*Host{}, groups: map[string]*Group{}}
	inv.All = inv.AddGroup("all", Origin{})
	inv.Ungrouped = inv.AddGroup("ungrouped", Origin{})
	inv.All.AddChild(inv.Ungrouped, Origin{})
	return inv
}

// Host returns the host of that name, or nil.
func (inv *Inventory) Host(name string) *Host { return inv.hosts[name] }

// Group returns the group of that name, or nil.
func (inv *Inventory) Group(name string) *Group { return inv.groups[name] }

// GroupName returns the name that a group gets.
func (inv *Inventory) GroupName(written string) string {
	if inv.ValidGroupNames {
		return ValidGroupName(written)
	}
	return written
}

// ValidGroupName replaces a leading digit, and all but letters and digits, with underscores.
func ValidGroupName(written string) string {
	name := []rune(written)
	for i, r := range name {
		if i == 0 && unicode.IsDigit(r) || !unicode.IsLetter(r) && !unicode.IsNumber(r) {
			name[i] = '_'
		}
	}
	return string(name)
}

// AddGroup returns the group that a source means by that name, which it creates if need be.
func (inv *Inventory) AddGroup(name string, at Origin) *Group {
	name = inv.GroupName(name)
	group := inv.groups[name]
	if group == nil {
		group = &Group{Name: name, Origin: at, Index: len(inv.Groups), Priority: DefaultPriority}
		inv.groups[name] = group
		inv.Groups = append(inv.Groups, group)
	}
	return group
}

// AddHost returns the host of that name, which it creates if need be. As in Ansible, the port counts only
// at a host's first mention; "" is none.
func (inv *Inventory) AddHost(name string, port value.Int, at Origin) (*Host, error) {
	if host := inv.hosts[name]; host != nil {
		if port != "" && !slices.ContainsFunc(host.Vars, func(v *Var) bool { return v.Name == "ansible_port" && v.Value == port }) {
			inv.Warn(at.Finding(IgnoredText, "port %s is ignored: a port counts only where %s is first named, at %s", port, name, host.Origin))
		}
		return host, nil
	}
	if name == "" {
		return nil, at.Errorf("a host name is empty")
	}
	if len(inv.Hosts) == maxHosts {
		return nil, at.Errorf("the inventory has more than %d hosts", maxHosts)
	}
	host := &Host{Name: name, Origin: at, Index: len(inv.Hosts)}
	if port != "" {
		host.Vars = []*Var{{Name: "ansible_port", Value: port, Origin: at}}
	}
	inv.hosts[name] = host
	inv.Hosts = append(inv.Hosts, host)
	return host, nil
}

// AddHosts adds the named hosts to a group and gives each the variables.
func (inv *Inventory) AddHosts(group *Group, names []string, port value.Int, vars []*Var, at Origin) error {
	if len(names) == 0 {
		inv.Warn(at.Finding(IgnoredText, "the range runs backwards, so it names no host"))
	}
	if len(names) > 0 && strings.ContainsFunc(names[0], func(r rune) bool { return r == '=' || unicode.IsSpace(r) }) {
		inv.Warn(at.Finding(SurprisingValue, "this names a single host with = or a space in its name; is a :vars, a colon or an ordinary space missing?"))
	}
	for _, name := range names {
		host, err := inv.AddHost(name, port, at)
		if err != nil {
			return err
		}
		group.AddHost(host)
		if err := inv.SetHostVars(host, vars); err != nil {
			return err
		}
	}
	return nil
}

// SetHostVars assigns variables. As in Ansible, a host that is named like an existing group gives them to that group.
func (inv *Inventory) SetHostVars(host *Host, vars []*Var) error {
	if namesake := inv.groups[host.Name]; namesake != nil {
		return namesake.Set(vars...)
	}
	host.Vars = append(host.Vars, vars...)
	return nil
}
