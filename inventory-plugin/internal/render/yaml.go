package render

import (
	"io"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

// HostYAML writes the output of --host --yaml.
func (v *View) HostYAML(w io.Writer, host *model.Host) error {
	return value.DumpYAML(w, model.AsMap(v.HostVars(host)))
}

// ListYAML writes the output of --list --yaml. Each host and group has its content where it first appears.
func (v *View) ListYAML(w io.Writer) error {
	members := v.members()
	seenGroups, seenHosts := map[*model.Group]bool{}, map[*model.Host]bool{}
	var describe func(*model.Group) *value.Map
	describe = func(group *model.Group) *value.Map {
		children, hosts, body := &value.Map{}, &value.Map{}, &value.Map{}
		for _, child := range group.Children {
			if seenGroups[child] {
				children.Add(child.Name, &value.Map{})
			} else {
				seenGroups[child] = true
				children.AddFilled(child.Name, describe(child))
			}
		}
		for _, host := range members(group) {
			var vars model.Set
			if !seenHosts[host] {
				seenHosts[host], vars = true, unshared(v.HostVars(host), host)
			}
			hosts.Add(host.Name, value.Deferred(func() *value.Map { return model.AsMap(vars) }))
		}
		body.AddFilled("children", children)
		body.AddFilled("hosts", hosts)
		if v.Export {
			body.AddFilled("vars", model.AsMap(v.groupVars(group)))
		}
		return body
	}
	top := &value.Map{}
	top.AddFilled("all", describe(v.Inventory.All))
	return value.DumpYAML(w, top)
}

// unshared copies the values that the source gives the host itself. Ansible does so for each host of a range,
// and therefore writes no anchor for them.
func unshared(vars model.Set, host *model.Host) model.Set {
	vars = slices.Clone(vars)
	for i, v := range vars {
		if slices.Contains(host.Vars, v) {
			vars[i] = &model.Var{Name: v.Name, Value: value.Clone(v.Value)}
		}
	}
	return vars
}
