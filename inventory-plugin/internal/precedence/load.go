package precedence

import (
	"path/filepath"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
)

// Load reads the vars files of the hosts, of the groups that hold them, and of the further groups given.
// Like Ansible it opens no others, so they may be broken or encrypted.
func (r *Resolver) Load(hosts []*model.Host, groups ...*model.Group) error {
	clear(r.shared)
	if len(hosts) > 0 {
		groups = append(append(model.GroupsHolding(hosts), r.inv.All), groups...)
	}
	for _, place := range r.places {
		for _, group := range groups {
			if place.groups[group.Index] != nil {
				continue
			}
			found, err := r.read(place.GroupVars, group.Name)
			if err != nil {
				return err
			}
			place.groups[group.Index] = found
			r.index(found.written)
			if v := found.set.Get(model.PriorityVar); v != nil {
				r.inv.Warn(v.Origin.Finding(model.IneffectivePriority, "%s has no effect in group_vars; set it where the source declares %s", v.Name, group.Name))
			}
		}
		for _, host := range hosts {
			if place.hosts[host] != nil {
				continue
			}
			found, err := r.read(place.HostVars, host.Name)
			if err != nil {
				return err
			}
			if found != none {
				place.hosts[host] = found
			}
		}
	}
	return nil
}

func (r *Resolver) read(dir *VarsDir, name string) (*assignments, error) {
	files, err := dir.Files(name)
	if err != nil || len(files) == 0 {
		return none, err
	}
	found := &assignments{}
	for _, file := range files {
		vars, err := r.options.Documents.Vars(file)
		if err != nil && r.options.Unreadable != nil {
			err = r.options.Unreadable(err)
		}
		if err != nil {
			return nil, err
		}
		found.written = append(found.written, vars...)
	}
	found.set = r.Set(found.written)
	return found, nil
}

// Role is what a role's defaults and vars assign.
type Role struct {
	defaults, vars []*model.Var
}

// LoadRole reads the role in a folder.
func (r *Resolver) LoadRole(path string) (Role, error) {
	var role Role
	for _, part := range []struct {
		folder string
		vars   *[]*model.Var
	}{{"defaults", &role.defaults}, {"vars", &role.vars}} {
		dir, err := openVarsDir(filepath.Join(path, part.folder))
		if err != nil {
			return role, err
		}
		found, err := r.read(dir.filesFirst(), "main")
		if err != nil {
			return role, err
		}
		*part.vars = found.written
	}
	return role, nil
}
