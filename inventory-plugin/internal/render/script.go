package render

import (
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

var scriptJSON = value.JSON{KeepOrder: true}

// Script returns what an inventory script prints for --list. It holds only what the sources say, each variable
// where they set it, so that Ansible ranks them against group_vars and host_vars as it would the sources.
func Script(inv *model.Inventory, combiner model.Combiner) ([]byte, error) {
	top, hostVars := &value.Map{}, &value.Map{}
	// Ansible orders groups by first mention, so all, which mentions most of them, goes last.
	for _, group := range slices.Concat(inv.Groups[1:], inv.Groups[:1]) {
		body := groupBody(group.Hosts, group.Children, combiner.Fold(group.Settings()))
		if len(body.Entries) == 0 {
			body.Add("hosts", &value.List{}) // Ansible takes an empty object for a host.
		}
		top.Add(group.Name, body)
	}
	for _, host := range inv.Hosts {
		if group := inv.Group(host.Name); group != nil && len(host.Vars) > 0 {
			return nil, host.Origin.Errorf("%s is both a host and a group, so Ansible would give the host's variables to the whole group; rename one", host.Name)
		}
		hostVars.AddFilled(host.Name, model.AsMap(combiner.Fold(host.Vars)))
	}
	top.Add("_meta", &value.Map{Entries: []value.Entry{{Key: "hostvars", Value: hostVars}}})
	return append(scriptJSON.Append(nil, top, 0), '\n'), nil
}

// ScriptHost returns what an inventory script prints for --host.
func ScriptHost(host *model.Host, combiner model.Combiner) []byte {
	return append(scriptJSON.Append(nil, model.AsMap(combiner.Fold(host.Vars)), 0), '\n')
}
