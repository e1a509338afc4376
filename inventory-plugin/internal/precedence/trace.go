package precedence

import (
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
)

// Layer is one of Ansible's levels of precedence. A higher one wins, whatever the groups.
type Layer int

// The layers, lowest first.
const (
	RoleDefaults Layer = iota
	SourceAll
	SourceGroup
	InventoryAll
	PlaybookAll
	InventoryGroup
	PlaybookGroup
	SourceHost
	InventoryHost
	PlaybookHost
	RoleVars
	ExtraVars
)

// Reports print these names, so they never change.
var layerNames = [...]string{
	"role defaults", "source all", "source group",
	"inventory group_vars/all", "playbook group_vars/all", "inventory group_vars", "playbook group_vars",
	"source host", "inventory host_vars", "playbook host_vars", "role vars", "extra vars",
}

func (l Layer) String() string { return layerNames[l] }

// MarshalText gives the layer's name.
func (l Layer) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// Step is one assignment that reaches a host.
type Step struct {
	*model.Var
	Layer Layer
	Group *model.Group // nil if it comes through no group
	// Rank counts the folders of a layer, or its roles.
	Rank int
}

// Trace returns every assignment that reaches a loaded host, in the order in which they apply.
func (r *Resolver) Trace(host *model.Host, roles []Role) []Step {
	var steps []Step
	add := func(layer Layer, group *model.Group, rank int, vars []*model.Var) {
		for _, v := range vars {
			steps = append(steps, Step{Var: v, Layer: layer, Group: group, Rank: rank})
		}
	}
	// Each layer of the playbook directly follows its twin, as the playbook's folder follows the others.
	twin := func(layer Layer, place *Place) Layer {
		if place.playbook {
			return layer + 1
		}
		return layer
	}
	all, lineage := r.inv.All, host.Lineage()
	for i, role := range roles {
		add(RoleDefaults, nil, i, role.defaults)
	}
	add(SourceAll, all, 0, all.Vars)
	for _, group := range lineage {
		add(SourceGroup, group, 0, group.Vars)
	}
	for i, place := range r.places {
		add(twin(InventoryAll, place), all, i, place.OfGroup(all))
	}
	for i, place := range r.places {
		for _, group := range lineage {
			add(twin(InventoryGroup, place), group, i, place.OfGroup(group))
		}
	}
	add(SourceHost, nil, 0, host.Vars)
	for i, place := range r.places {
		add(twin(InventoryHost, place), nil, i, place.OfHost(host))
	}
	for i, role := range roles {
		add(RoleVars, nil, i, role.vars)
	}
	add(ExtraVars, nil, 0, r.options.Extra)
	return steps
}
