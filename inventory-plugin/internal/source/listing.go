package source

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

// listing is what an inventory script prints for --list, and ansible-inventory for --list --export.
type listing struct {
	groups []listedGroup
	// hostVars is nil if the script must be asked for each host.
	hostVars map[string]*value.Map
}

type listedGroup struct {
	name            string
	hosts, children []string
	vars            *value.Map
}

func parseListing(top *value.Map, validGroupNames bool) (*listing, error) {
	l := &listing{}
	for _, e := range top.Entries {
		name := value.KeyText(e.Key)
		if name == "_meta" {
			if err := l.parseMeta(e.Value); err != nil {
				return nil, err
			}
			continue
		}
		if validGroupNames {
			name = model.ValidGroupName(name)
		}
		group, err := parseListedGroup(name, e.Value)
		if err != nil {
			return nil, err
		}
		l.groups = append(l.groups, group)
	}
	for _, name := range l.hostNames() {
		if vars, listed := l.hostVars[name]; listed && vars == nil {
			return nil, fmt.Errorf("the variables of host %s are no mapping", name)
		}
	}
	return l, nil
}

func (l *listing) parseMeta(v any) error {
	var hosts *value.Map
	if meta, ok := v.(*value.Map); ok {
		hosts, _ = meta.Get("hostvars").(*value.Map)
	}
	if hosts == nil {
		return errors.New(`_meta has no hostvars; expected at least {"hostvars": {}}`)
	}
	l.hostVars = make(map[string]*value.Map, len(hosts.Entries))
	for _, host := range hosts.Entries {
		l.hostVars[value.KeyText(host.Key)], _ = host.Value.(*value.Map)
	}
	return nil
}

func parseListedGroup(name string, v any) (group listedGroup, err error) {
	group = listedGroup{name: name, vars: &value.Map{}}
	if name == "" {
		return group, errors.New("a group name is empty")
	}
	body, ok := v.(*value.Map)
	if !ok {
		group.hosts, err = namesIn(v, name)
		return group, err
	}
	if !slices.ContainsFunc(body.Entries, func(e value.Entry) bool { return slices.Contains(yamlSections, value.KeyText(e.Key)) }) {
		// Ansible takes any other mapping for the variables of a group whose one host is named like it.
		group.hosts = []string{name}
		group.vars = value.MarkUnsafe(body).(*value.Map)
		return group, nil
	}
	for _, e := range body.Entries {
		switch e.Key {
		case "hosts":
			group.hosts, err = namesIn(e.Value, name+".hosts")
		case "children":
			group.children, err = namesIn(keysOf(e.Value), name+".children")
		case "vars":
			group.vars, ok = e.Value.(*value.Map)
			if !ok {
				err = fmt.Errorf("%s.vars is %s; expected a mapping", name, value.TypeName(e.Value))
			}
		}
		if err != nil {
			return group, err
		}
	}
	return group, nil
}

// keysOf returns the keys of a mapping as a list, and any other value as it is.
func keysOf(v any) any {
	m, ok := v.(*value.Map)
	if !ok {
		return v
	}
	var keys value.List
	for _, e := range m.Entries {
		keys = append(keys, e.Key)
	}
	return &keys
}

func namesIn(v any, where string) ([]string, error) {
	list, ok := v.(*value.List)
	if !ok {
		return nil, fmt.Errorf("%s is %s; expected a list of names", where, value.TypeName(v))
	}
	names := make([]string, len(*list))
	for i, item := range *list {
		names[i], _ = value.Text(item)
		if names[i] == "" {
			return nil, fmt.Errorf("item %d of %s is empty or no string; expected a name", i+1, where)
		}
	}
	return names, nil
}

// hostNames returns each host once, in order of first mention.
func (l *listing) hostNames() []string {
	var names []string
	seen := map[string]bool{}
	for _, group := range l.groups {
		for _, name := range group.hosts {
			if !seen[name] {
				seen[name], names = true, append(names, name)
			}
		}
	}
	return names
}

// addGroups adds the groups, with their members and variables.
func (l *listing) addGroups(inv *model.Inventory, file model.Origin) error {
	for _, listed := range l.groups {
		group := inv.AddGroup(listed.name, file)
		for _, name := range listed.hosts {
			host, err := inv.AddHost(name, "", file)
			if err != nil {
				return err
			}
			group.AddHost(host)
		}
		if err := group.Set(model.VarsOf(listed.vars, file)...); err != nil {
			return err
		}
		for _, name := range listed.children {
			group.AddChild(inv.AddGroup(name, file), file)
		}
	}
	return nil
}

func (l *listing) addTo(inv *model.Inventory, file model.Origin) error {
	if err := l.addGroups(inv, file); err != nil {
		return err
	}
	for _, name := range l.hostNames() {
		if vars := l.hostVars[name]; vars != nil {
			if err := inv.SetHostVars(inv.Host(name), model.VarsOf(vars, file)); err != nil {
				return err
			}
		}
	}
	return nil
}
