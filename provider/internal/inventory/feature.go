// Package inventory declares Ansible hosts and groups. They exist only in Terraform's state, where
// ensure-inventory reads them.
package inventory

import (
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/feature"
)

// Feature returns what this package adds to the provider.
func Feature() feature.Feature {
	return feature.Feature{Resources: []func() resource.Resource{newHost, newGroup}}
}

func newHost() resource.Resource {
	return &declaration{
		kind: "host",
		description: "Declares a host of an Ansible inventory. Nothing is created or contacted: the host is kept in the state, " +
			"where `ensure-inventory` reads it. If it is named like a machine in the same inventory, it adds its groups and variables to that machine.",
		nameDescription:  "The host's name in the inventory. It must be unique, and is taken literally: put a port in `vars` as `ansible_port`.",
		links:            "groups",
		linksDescription: "The groups that the host is in. A group needs no `ensure_group` unless it has variables or children.",
		varsDescription:  "The host's variables, such as `ansible_host`.",
	}
}

func newGroup() resource.Resource {
	return &declaration{
		kind: "group",
		description: "Declares a group of an Ansible inventory. Nothing is created or contacted: the group is kept in the state, " +
			"where `ensure-inventory` reads it. Several resources may add to one group, as long as their variables agree.",
		nameDescription:  "The group's name. `all` sets variables for every host.",
		links:            "children",
		linksDescription: "The groups that this group contains.",
		varsDescription:  "The group's variables, which may include `ansible_group_priority`.",
	}
}
