// Package terraform makes hosts and groups of the resources in Terraform's and OpenTofu's state, which it never writes or locks.
package terraform

import (
	"fmt"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
)

// Importer adds the resources of one or more states to an inventory, and refuses two hosts of one name.
type Importer struct {
	inv        *model.Inventory
	links      *links
	stateCount int
	owners     map[hostName]model.Origin
}

// hostName is a name that one resource holds. A machine and a declared host may share one: the declaration then
// adds to the machine.
type hostName struct {
	name     string
	declared bool
}

// NewImporter returns an Importer that adds to inv. An address in any of the states may lead to a machine in another.
func NewImporter(inv *model.Inventory, states []*State) *Importer {
	return &Importer{inv: inv, links: newLinks(states), stateCount: len(states), owners: map[hostName]model.Origin{}}
}

// Import adds the hosts and groups of one state.
func (im *Importer) Import(state *State, options Options) error {
	machines, err := machinesOf(state, options, im.links)
	if err != nil {
		return err
	}
	declarations, err := declarationsOf(state, options)
	if err != nil {
		return err
	}
	shared := separateNamesakes(machines)
	// Machines come first, so that what is declared about one wins.
	for _, m := range machines {
		if err := im.addMachine(m, options); err != nil {
			return m.resource.origin().Errorf("%w", err)
		}
	}
	assigned := map[assignment]*model.Var{}
	for _, d := range declarations {
		if names := shared[d.name]; names != nil && !d.isGroup {
			return d.at.Errorf("several machines are named %s, so they are the hosts %s; name one of those", d.name, strings.Join(names, ", "))
		}
		if err := im.declare(d, assigned); err != nil {
			return d.at.Errorf("%w", err)
		}
	}
	im.warnOfUnmatchedConfig(state, options, machines)
	im.warnOfUnknownMachines(state, options, machines, declarations)
	return nil
}

func (im *Importer) addMachine(m *machine, options Options) error {
	at := m.resource.origin()
	vars, err := m.vars(options.PreferPrivate)
	if err != nil {
		return err
	}
	if vars.Get("ansible_host") == nil {
		im.inv.Warn(at.Finding(model.NoAddress, "host %s has no address in the state, so Ansible will connect to its name", m.name))
	}
	if err := im.reserve(hostName{name: m.name}, at); err != nil {
		return err
	}
	return im.addHost(m.name, append([]string{m.resource.Type}, m.groups()...), model.VarsOf(vars, at), at)
}

// sameResource holds for one state that is reached by two paths.
func sameResource(a, b model.Origin) bool {
	return a == b || a.Resource == b.Resource && document.SameFile(a.File, b.File)
}

func (im *Importer) reserve(host hostName, at model.Origin) error {
	if owner, taken := im.owners[host]; taken && !sameResource(owner, at) {
		remedy := "give them different names, or set `name: resource.slug` for this source in .ensure-inventory.yml"
		if host.declared {
			remedy = "give them different names"
		}
		return fmt.Errorf("the host name %s is already taken by %s; %s", host.name, owner, remedy)
	}
	im.owners[host] = at
	return nil
}

func (im *Importer) addHost(name string, groups []string, vars []*model.Var, at model.Origin) error {
	if err := checkName("host", name); err != nil {
		return err
	}
	host, err := im.inv.AddHost(name, "", at)
	if err != nil {
		return err
	}
	host.Vars = append(host.Vars, vars...)
	for _, name := range groups {
		if err := checkName("group", name); err != nil {
			return err
		}
		im.inv.AddGroup(name, at).AddHost(host)
	}
	return nil
}
