// Package render prints an inventory as ansible-inventory does, and as an inventory script must.
package render

import (
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/precedence"
)

// View is an inventory as one command line asks to see it. Vars has loaded all that is shown.
type View struct {
	Inventory *model.Inventory
	Vars      *precedence.Resolver
	// Hosts are those that --limit leaves.
	Hosts []*model.Host
	// Export shows each variable where it is set, and not where it arrives.
	Export bool
}

// HostVars returns the variables to show for a host.
func (v *View) HostVars(host *model.Host) model.Set {
	if v.Export {
		return withoutMagic(v.Vars.OwnHost(host))
	}
	return withoutMagic(v.Vars.Host(host))
}

func (v *View) groupVars(group *model.Group) model.Set { return withoutMagic(v.Vars.OwnGroup(group)) }

// members returns a function that gives the hosts to list under a group.
func (v *View) members() func(*model.Group) []*model.Host {
	shown := make([]bool, len(v.Inventory.Hosts))
	for _, host := range v.Hosts {
		shown[host.Index] = true
	}
	return func(group *model.Group) []*model.Host {
		if group == v.Inventory.All {
			return nil
		}
		return slices.DeleteFunc(slices.Clone(group.Hosts), func(h *model.Host) bool { return !shown[h.Index] })
	}
}

func withoutMagic(set model.Set) model.Set {
	if !slices.ContainsFunc(set, isMagic) {
		return set
	}
	return slices.DeleteFunc(slices.Clone(set), isMagic)
}

// isMagic reports whether ansible-inventory hides the variable, as one that Ansible sets itself.
func isMagic(v *model.Var) bool {
	switch v.Name {
	case "ansible_async_path", "ansible_collection_name", "ansible_config_file", "ansible_dependent_role_names",
		"ansible_diff_mode", "ansible_facts", "ansible_forks", "ansible_inventory_sources", "ansible_limit",
		"ansible_play_batch", "ansible_play_hosts", "ansible_play_hosts_all", "ansible_play_role_names",
		"ansible_playbook_python", "ansible_role_name", "ansible_role_names", "ansible_run_tags", "ansible_skip_tags",
		"ansible_verbosity", "ansible_version", "group_names", "groups", "hostvars", "inventory_dir", "inventory_file",
		"inventory_hostname", "inventory_hostname_short", "play_hosts", "playbook_dir", "role_name", "role_names",
		"role_path", "role_uuid":
		return true
	}
	return false
}
