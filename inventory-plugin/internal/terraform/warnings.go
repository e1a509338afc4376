package terraform

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
)

var (
	machineLike = regexp.MustCompile(`_(instance|server|vm|virtual_machine|droplet|lxc|metal_device|vm_qemu)(_v\d)?$|^(proxmox|lxd|incus)_.*container$`)
	// serviceLike marks the instances and servers that nobody logs in to.
	serviceLike = regexp.MustCompile(`db|sql|rds|database|cluster|redis|cache|spanner|bigtable|filestore|connect|transfer|dms|notebook|workbench|` +
		`_resource_|auth|dns|ntp|dhcp|radius|route_server|service|apigee|looker|fusion|stack_set|lb_|backend|balancer|mq|kafka`)
)

// warnOfUnknownMachines points out the machines that are no hosts because their type is not known. Whoever
// declares hosts, or turns machines off, has chosen them already.
func (im *Importer) warnOfUnknownMachines(state *State, options Options, machines []*machine, declarations []declaration) {
	if options.NoMachines || slices.ContainsFunc(declarations, func(d declaration) bool { return !d.isGroup && !d.onlyVar }) {
		return
	}
	var likely, others []string
	for _, resource := range state.Resources {
		_, known := machineTypes[resource.Type]
		_, named := options.Types[resource.Type]
		switch {
		case known || named:
		case machineLike.MatchString(resource.Type) && !serviceLike.MatchString(resource.Type):
			likely = append(likely, resource.Type)
		default:
			others = append(others, resource.Type)
		}
	}
	const advice = "say where its address is under `resources` in .ensure-inventory.yml, or set it to false there"
	at := model.Origin{File: state.File}
	for _, name := range distinct(likely) {
		im.inv.Warn(at.Finding(model.UnknownMachine, "%s looks like a machine, but is no known type, so it is no host; %s", name, advice))
	}
	// Beside other states, one with no machines is usual: it holds their network.
	if len(likely)+len(machines)+len(declarations) == 0 && len(others) > 0 && im.stateCount == 1 {
		const most = 8
		types := distinct(others)
		if len(types) > most {
			types = append(types[:most], "...")
		}
		im.inv.Warn(at.Finding(model.UnknownMachine, "the state has no hosts, only %s; if one of these is a machine, %s", strings.Join(types, ", "), advice))
	}
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// warnOfUnmatchedConfig points out what the config names in vain. It is no error, since the next apply may add it.
func (im *Importer) warnOfUnmatchedConfig(state *State, options Options, machines []*machine) {
	at := model.Origin{File: state.File}
	for _, path := range distinct(options.Common.paths()) {
		if len(machines) > 0 && !slices.ContainsFunc(machines, func(m *machine) bool { return m.Has(path) }) {
			im.inv.Warn(at.Finding(model.IgnoredText, "the config names %s, but no machine has such an attribute", path))
		}
	}
	absent, unnamed := maps.Clone(options.Types), map[string]bool{}
	for _, resource := range state.Resources {
		delete(absent, resource.Type)
		if _, named := options.Types[resource.Type]; !named {
			unnamed[resource.Type] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(absent)) {
		if hint := model.Hint(name, slices.Sorted(maps.Keys(unnamed))); hint != "" {
			im.inv.Warn(at.Finding(model.IgnoredText, "the config names the type %s, but no resource has it%s", name, hint))
		}
	}
}
