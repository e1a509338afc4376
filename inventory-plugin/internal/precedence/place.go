package precedence

import (
	"path/filepath"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
)

// Place is a folder that may hold group_vars and host_vars.
type Place struct {
	GroupVars, HostVars *VarsDir
	playbook            bool
	groups              []*assignments // by group index
	hosts               map[*model.Host]*assignments
}

// assignments are those in the files of one host or group.
type assignments struct {
	written []*model.Var
	set     model.Set
}

var none = &assignments{}

func (r *Resolver) addPlace(dir string, playbook bool) (err error) {
	place := &Place{playbook: playbook, groups: make([]*assignments, len(r.inv.Groups)), hosts: map[*model.Host]*assignments{}}
	place.GroupVars, err = openVarsDir(filepath.Join(dir, "group_vars"))
	if err != nil {
		return err
	}
	if plugins, _ := filepath.Glob(filepath.Join(dir, "vars_plugins", "*.py")); len(plugins) > 0 {
		r.inv.Warn(model.Origin{File: plugins[0]}.Finding(model.IgnoredText, "vars plugins are never run, so Ansible's answer may differ"))
	}
	place.HostVars, err = openVarsDir(filepath.Join(dir, "host_vars"))
	r.places = append(r.places, place)
	return err
}

// OfGroup returns what the loaded files of a group assign, in order.
func (p *Place) OfGroup(group *model.Group) []*model.Var { return p.group(group).written }

// OfHost returns what the loaded files of a host assign, in order.
func (p *Place) OfHost(host *model.Host) []*model.Var { return p.host(host).written }

func (p *Place) group(group *model.Group) *assignments {
	if a := p.groups[group.Index]; a != nil {
		return a
	}
	return none
}

func (p *Place) host(host *model.Host) *assignments {
	if a := p.hosts[host]; a != nil {
		return a
	}
	return none
}
