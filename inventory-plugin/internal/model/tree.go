package model

import (
	"cmp"
	"slices"
	"strings"
)

const maxDepth = 500

// Finish closes the inventory after its last source: groups with no parent go under all, hosts with no
// group go into ungrouped, and depths are set. It fails on a cycle.
func (inv *Inventory) Finish() error {
	if len(inv.All.Parents) > 0 {
		return inv.All.linkOrigins[0].Errorf("group all holds every group, so as a child of %s it makes a cycle", inv.All.Parents[0].Name)
	}
	if group := inv.groups["_meta"]; group != nil {
		return group.Origin.Errorf("a group cannot be named _meta, where Ansible keeps host variables")
	}
	if host := inv.hosts["all"]; host != nil {
		return host.Origin.Errorf("a host cannot be named all: Ansible would take the pattern all for that host alone")
	}
	for _, group := range inv.Groups[1:] {
		if len(group.Parents) == 0 {
			inv.All.AddChild(group, group.Origin)
		}
	}
	for _, group := range inv.Groups {
		if err := group.measure(nil); err != nil {
			return err
		}
		if host := inv.hosts[group.Name]; host != nil {
			inv.Warn(host.Origin.Finding(NameClash, "%s is both a host and a group, so Ansible may give the host's variables to the group", host.Name))
		}
	}
	inv.settleUngrouped()
	return nil
}

// measure sets the depth of g and its ancestors. below is the chain of descendants that led here.
func (g *Group) measure(below []*Group) error {
	if g.Depth > 0 {
		return nil
	}
	if len(below) > maxDepth {
		return below[0].tooDeep()
	}
	below = append(below, g)
	depth := 0
	for i, parent := range g.Parents {
		if start := slices.Index(below, parent); start >= 0 {
			cycle := GroupNames(append(below[start:], parent))
			slices.Reverse(cycle)
			return g.linkOrigins[i].Errorf("groups form a cycle: %s", strings.Join(cycle, " > "))
		}
		if err := parent.measure(below); err != nil {
			return err
		}
		depth = max(depth, parent.Depth+1)
	}
	if depth > maxDepth {
		return g.tooDeep()
	}
	g.Depth = depth
	return nil
}

func (g *Group) tooDeep() error {
	return g.Origin.Errorf("group %s is nested more than %d deep", g.Name, maxDepth)
}

func (inv *Inventory) settleUngrouped() {
	ungrouped := inv.Ungrouped
	adopted := len(ungrouped.Parents) > 1
	if adopted {
		inv.Warn(ungrouped.linkOrigins[1].Finding(IgnoredText, "making ungrouped a child of %s takes its hosts out of the inventory", ungrouped.Parents[1].Name))
	}
	for _, host := range inv.Hosts {
		grouped := slices.ContainsFunc(host.Groups, func(g *Group) bool { return g != inv.All && g != ungrouped })
		switch i := slices.Index(host.Groups, ungrouped); {
		case i >= 0 && (grouped || adopted):
			host.Groups = slices.Delete(host.Groups, i, i+1)
		case !grouped:
			ungrouped.AddHost(host)
		}
	}
	ungrouped.Hosts = slices.DeleteFunc(ungrouped.Hosts, func(h *Host) bool { return !slices.Contains(h.Groups, ungrouped) })
}

// Family returns a group and its descendants, nearest first.
func (g *Group) Family() []*Group {
	return reach([]*Group{g}, func(g *Group) []*Group { return g.Children })
}

// Members returns the hosts of a group and of its descendants, once each, nearest first.
func (g *Group) Members() []*Host {
	if len(g.Children) == 0 {
		return slices.Clip(g.Hosts)
	}
	var members []*Host
	seen := map[*Host]bool{}
	for _, group := range g.Family() {
		for _, host := range group.Hosts {
			if !seen[host] {
				seen[host] = true
				members = append(members, host)
			}
		}
	}
	return members
}

// Lineage returns the groups that hold the host, all aside, in the order in which their variables apply:
// by depth, then priority, then name.
func (h *Host) Lineage() []*Group {
	groups := reach(h.Groups, func(g *Group) []*Group { return g.Parents })
	groups = slices.DeleteFunc(groups, func(g *Group) bool { return g.Depth == 0 })
	slices.SortFunc(groups, func(a, b *Group) int {
		return cmp.Or(cmp.Compare(a.Depth, b.Depth), cmp.Compare(a.Priority, b.Priority), strings.Compare(a.Name, b.Name))
	})
	return groups
}

// GroupsHolding returns the groups that hold any of the hosts, at any depth.
func GroupsHolding(hosts []*Host) []*Group {
	var direct []*Group
	seen := map[*Group]bool{}
	for _, host := range hosts {
		for _, group := range host.Groups {
			if !seen[group] {
				seen[group] = true
				direct = append(direct, group)
			}
		}
	}
	return reach(direct, func(g *Group) []*Group { return g.Parents })
}

// reach returns the starting groups and all that next leads to, breadth first.
func reach(start []*Group, next func(*Group) []*Group) []*Group {
	found := append(make([]*Group, 0, 2*len(start)+2), start...)
	seen := map[*Group]bool{}
	for _, group := range start {
		seen[group] = true
	}
	for i := 0; i < len(found); i++ {
		for _, group := range next(found[i]) {
			if !seen[group] {
				seen[group] = true
				found = append(found, group)
			}
		}
	}
	return found
}

// localhost returns the host that a name for the controller stands for: the first such host of the
// inventory, else one that is in no group. It returns nil for any other name.
func (inv *Inventory) localhost(name string) *Host {
	isLocal := func(name string) bool { return name == "localhost" || name == "127.0.0.1" || name == "::1" }
	if !isLocal(name) {
		return nil
	}
	if i := slices.IndexFunc(inv.Hosts, func(h *Host) bool { return isLocal(h.Name) }); i >= 0 {
		return inv.Hosts[i]
	}
	at := Origin{File: "implicit localhost"}
	return &Host{Name: name, Origin: at, Index: -1, Vars: []*Var{{Name: "ansible_connection", Value: "local", Origin: at}}}
}

// HostNames returns the names of the hosts.
func HostNames(hosts []*Host) []string {
	names := make([]string, len(hosts))
	for i, host := range hosts {
		names[i] = host.Name
	}
	return names
}

// GroupNames returns the names of the groups.
func GroupNames(groups []*Group) []string {
	names := make([]string, len(groups))
	for i, group := range groups {
		names[i] = group.Name
	}
	return names
}
