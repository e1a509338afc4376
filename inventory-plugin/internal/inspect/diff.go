package inspect

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/precedence"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

// Side is an inventory whose resolver has loaded every host.
type Side struct {
	*model.Inventory
	Vars *precedence.Resolver
}

// Change is one difference.
type Change struct {
	// Action is added, removed or changed.
	Action string `json:"action"`
	// Kind is group, child, member, priority, host or variable.
	Kind     string       `json:"kind"`
	Group    string       `json:"group,omitempty"`
	Child    string       `json:"child,omitempty"`
	Host     string       `json:"host,omitempty"`
	Variable string       `json:"variable,omitempty"`
	Before   *value.Shown `json:"before,omitempty"`
	After    *value.Shown `json:"after,omitempty"`
}

func (c Change) String() string {
	sign := map[string]string{"added": "+ ", "removed": "- ", "changed": "~ "}[c.Action]
	switch c.Kind {
	case "group":
		return sign + "group " + c.Group
	case "child":
		return sign + "group " + c.Group + ": child " + c.Child
	case "member":
		return sign + "group " + c.Group + ": host " + c.Host
	case "priority":
		return sign + "group " + c.Group + ": priority " + c.Before.String() + " -> " + c.After.String()
	case "host":
		return sign + "host " + c.Host
	}
	line := sign + "host " + c.Host + ": " + c.Variable + " = "
	if c.Before != nil && c.After != nil {
		return line + c.Before.String() + " -> " + c.After.String()
	}
	return line + cmp.Or(c.Before, c.After).String()
}

// Compare returns what changes from a to b: groups first, then hosts, each in order of name.
func Compare(a, b Side, mask model.Mask) []Change {
	changes := []Change{}
	note := func(inA, inB bool, change Change) {
		if inA == inB {
			return
		}
		change.Action = "removed"
		if inB {
			change.Action = "added"
		}
		changes = append(changes, change)
	}
	for name, in := range union(model.GroupNames(a.Groups), model.GroupNames(b.Groups)) {
		note(in[0], in[1], Change{Kind: "group", Group: name})
		before, after := outline(a, name), outline(b, name)
		if in[0] && in[1] && before.priority != after.priority {
			changes = append(changes, Change{Action: "changed", Kind: "priority", Group: name, Before: shown(before.priority), After: shown(after.priority)})
		}
		for child, in := range union(before.children, after.children) {
			note(in[0], in[1], Change{Kind: "child", Group: name, Child: child})
		}
		for host, in := range union(before.hosts, after.hosts) {
			note(in[0], in[1], Change{Kind: "member", Group: name, Host: host})
		}
	}
	for name, in := range union(model.HostNames(a.Hosts), model.HostNames(b.Hosts)) {
		note(in[0], in[1], Change{Kind: "host", Host: name})
		if in[0] && in[1] {
			changes = append(changes, compareVars(name, a.Vars.Host(a.Host(name)), b.Vars.Host(b.Host(name)), mask)...)
		}
	}
	return changes
}

// compareVars returns what changes from one set of a host's variables to another.
func compareVars(host string, before, after model.Set, mask model.Mask) []Change {
	var changes []Change
	for _, either := range (model.Combiner{}).Overlay(before, after) {
		change := Change{Action: "changed", Kind: "variable", Host: host, Variable: either.Name}
		a, b := before.Get(either.Name), after.Get(either.Name)
		switch {
		case a == nil:
			change.Action = "added"
		case b == nil:
			change.Action = "removed"
		case value.Equal(a.Value, b.Value):
			continue
		}
		change.Before, change.After = masked(a, mask), masked(b, mask)
		changes = append(changes, change)
	}
	return changes
}

func masked(v *model.Var, mask model.Mask) *value.Shown {
	if v == nil {
		return nil
	}
	shown := mask.Value(v)
	// Whether a template runs is a difference that its text does not show.
	if text, ok := shown.(value.Unsafe); ok && value.IsTemplate(string(text)) {
		shown = &value.Map{Entries: []value.Entry{{Key: value.UnsafeKey, Value: text}}}
	}
	return &value.Shown{Of: shown}
}

func shown(n int) *value.Shown { return &value.Shown{Of: value.Int(strconv.Itoa(n))} }

type groupOutline struct {
	priority        int
	children, hosts []string
}

// outline leaves out the content of all, which follows from the rest.
func outline(side Side, name string) groupOutline {
	group := side.Group(name)
	if group == nil || group == side.All {
		return groupOutline{}
	}
	return groupOutline{group.Priority, model.GroupNames(group.Children), model.HostNames(group.Hosts)}
}

// union yields each name in order, with whether it is in a and in b.
func union(a, b []string) iter.Seq2[string, [2]bool] {
	presence := map[string][2]bool{}
	for side, names := range [][]string{a, b} {
		for _, name := range names {
			in := presence[name]
			in[side] = true
			presence[name] = in
		}
	}
	return func(yield func(string, [2]bool) bool) {
		for _, name := range slices.Sorted(maps.Keys(presence)) {
			if !yield(name, presence[name]) {
				return
			}
		}
	}
}
