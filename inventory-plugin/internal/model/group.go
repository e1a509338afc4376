package model

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

// Group is a named set of hosts and other groups.
type Group struct {
	Name           string
	Origin         Origin // its first mention
	Index          int    // its place in Inventory.Groups
	Hosts          []*Host
	Children       []*Group
	Parents        []*Group
	Vars           []*Var // every assignment in the sources, in order
	Priority       int
	PriorityOrigin Origin
	Depth          int // the longest path from all; set by Inventory.Finish

	linkOrigins []Origin // where each of Parents adopted it
}

// AddHost makes the host a member, unless it is one.
func (g *Group) AddHost(host *Host) {
	if !slices.Contains(host.Groups, g) {
		host.Groups = append(host.Groups, g)
		g.Hosts = append(g.Hosts, host)
	}
}

// AddChild makes child a subgroup, unless it is one. Inventory.Finish finds cycles.
func (g *Group) AddChild(child *Group, at Origin) {
	if !slices.Contains(child.Parents, g) {
		child.Parents = append(child.Parents, g)
		child.linkOrigins = append(child.linkOrigins, at)
		g.Children = append(g.Children, child)
	}
}

// Set assigns variables, or the priority.
func (g *Group) Set(vars ...*Var) error {
	for _, v := range vars {
		if v.Name != PriorityVar {
			g.Vars = append(g.Vars, v)
			continue
		}
		priority, ok := wholeNumber(v.Value)
		if !ok {
			return v.Origin.Errorf("%s of group %s is %s; expected an integer", PriorityVar, g.Name, value.TypeName(v.Value))
		}
		g.Priority, g.PriorityOrigin = priority, v.Origin
	}
	return nil
}

// Settings returns the group's assignments, followed by its priority if that is not the default.
func (g *Group) Settings() []*Var {
	if g.Priority == DefaultPriority {
		return g.Vars
	}
	return append(slices.Clip(g.Vars), &Var{Name: PriorityVar, Value: value.Int(strconv.Itoa(g.Priority)), Origin: g.PriorityOrigin})
}

// wholeNumber converts as Python's int does.
func wholeNumber(v any) (int, bool) {
	switch v := v.(type) {
	case bool:
		if v {
			return 1, true
		}
		return 0, true
	case float64:
		return int(v), math.Abs(v) < 1e18
	}
	n, err := strconv.Atoi(strings.TrimSpace(value.Str(v)))
	return n, err == nil
}
