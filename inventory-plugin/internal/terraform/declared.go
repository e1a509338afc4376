package terraform

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

// declaration is a host, a group or a variable that a resource declares: ensure_host, ensure_group, and their
// like in the two providers called ansible.
type declaration struct {
	at      model.Origin
	name    string
	isGroup bool
	// onlyVar says that it adds one variable to a host or group that is declared elsewhere.
	onlyVar bool
	links   []string // the groups of a host, or the children of a group
	vars    []*model.Var
	// priority decides between two values of one variable.
	priority int
}

// These are the defaults of variable_priority.
const resourcePriority, variablePriority = 50, 60

var declarationTypes = map[string]declaration{
	"ensure_host":       {priority: resourcePriority},
	"ansible_host":      {priority: resourcePriority},
	"ensure_group":      {priority: resourcePriority, isGroup: true},
	"ansible_group":     {priority: resourcePriority, isGroup: true},
	"ansible_host_var":  {priority: variablePriority, onlyVar: true},
	"ansible_group_var": {priority: variablePriority, onlyVar: true, isGroup: true},
}

// declarationsOf returns what a state declares, lowest priority first.
func declarationsOf(state *State, options Options) ([]declaration, error) {
	var all []declaration
	for _, resource := range state.Resources {
		d, known := declarationTypes[resource.Type]
		if mapping, named := options.Types[resource.Type]; !known || named && mapping == nil {
			continue
		}
		d.at = resource.origin()
		if err := d.read(resource, options); err != nil {
			return nil, d.at.Errorf("%w", err)
		}
		all = append(all, d)
	}
	slices.SortStableFunc(all, func(a, b declaration) int { return cmp.Compare(a.priority, b.priority) })
	return all, nil
}

func (d *declaration) read(resource *Resource, options Options) error {
	a, err := resource.Attributes()
	if err != nil {
		return err
	}
	d.name, d.links = a.text("name", "inventory_hostname", "inventory_group_name"), a.texts("groups", "children")
	if priority, err := strconv.Atoi(a.text("variable_priority")); err == nil {
		d.priority = priority
	}
	vars := cmp.Or(a.Get("vars"), a.Get("variables"))
	if d.onlyVar {
		vars = &value.Map{Entries: []value.Entry{{Key: a.text("key"), Value: a.Get("value")}}}
	}
	if !options.AllowTemplates {
		vars, err = markUnsafe(vars)
		if err != nil {
			return err
		}
	}
	if m, ok := vars.(*value.Map); ok {
		d.vars = model.VarsOf(m, d.at)
	} else if vars != nil {
		return fmt.Errorf("vars is %s; expected a mapping", value.TypeName(vars))
	}
	return nil
}

// assignment names what two resources of one state must agree on, since state has no order to pick a winner by.
type assignment struct {
	what, owner, variable string
	priority              int
}

func (im *Importer) declare(d declaration, assigned map[assignment]*model.Var) error {
	what := "host"
	if d.isGroup {
		what = "group"
	}
	if err := checkName(what, d.name); err != nil {
		return err
	}
	if !d.isGroup && !d.onlyVar {
		if err := im.reserve(hostName{d.name, true}, d.at); err != nil {
			return err
		}
	}
	for _, v := range d.vars {
		key := assignment{what, d.name, v.Name, d.priority}
		if other := assigned[key]; other != nil && !value.Equal(other.Value, v.Value) {
			return fmt.Errorf("%s of %s %s has another value in %s; set it in one place", v.Name, what, d.name, other.Origin.Resource)
		}
		assigned[key] = v
	}
	if !d.isGroup {
		return im.addHost(d.name, d.links, d.vars, d.at)
	}
	group := im.inv.AddGroup(d.name, d.at)
	for _, child := range d.links {
		if err := checkName("group", child); err != nil {
			return err
		}
		group.AddChild(im.inv.AddGroup(child, d.at), d.at)
	}
	return group.Set(d.vars...)
}
