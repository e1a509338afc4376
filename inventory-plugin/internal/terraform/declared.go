package terraform

import (
	"cmp"
	"fmt"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

// declaration reads ensure_host and ensure_group, and their namesakes in the two providers called ansible.
func (im *Importer) declaration(resource *Resource, at model.Origin, options Options) error {
	isHost := resource.Type == "ensure_host" || resource.Type == "ansible_host"
	isGroup := resource.Type == "ensure_group" || resource.Type == "ansible_group"
	if mapping, named := options.Types[resource.Type]; !isHost && !isGroup || named && mapping == nil {
		return nil
	}
	attributes, err := resource.Attributes()
	if err != nil {
		return err
	}
	name, _ := cmp.Or(attributes.Get("name"), attributes.Get("inventory_hostname"), attributes.Get("inventory_group_name")).(string)
	vars, err := declaredVars(cmp.Or(attributes.Get("vars"), attributes.Get("variables")), at, options)
	if err != nil {
		return err
	}
	if isHost {
		return im.addHost(claim{name: name, declared: true}, texts(attributes.Get("groups")), vars, at)
	}
	return im.addGroup(name, texts(attributes.Get("children")), vars, at)
}

func declaredVars(vars any, at model.Origin, options Options) (_ []*model.Var, err error) {
	if !options.AllowTemplates {
		if vars, err = markUnsafe(vars); err != nil {
			return nil, err
		}
	}
	m, ok := vars.(*value.Map)
	switch {
	case vars == nil:
		return nil, nil
	case !ok:
		return nil, fmt.Errorf("vars is %s; expected a mapping", value.TypeName(vars))
	}
	return model.VarsOf(m, at), nil
}

// addGroup lets several resources add to one group, as long as they agree: state has no order to pick a winner by.
func (im *Importer) addGroup(name string, children []string, vars []*model.Var, at model.Origin) error {
	if err := checkName("group", name); err != nil {
		return err
	}
	group := im.inv.AddGroup(name, at)
	for _, child := range children {
		if err := checkName("group", child); err != nil {
			return err
		}
		group.AddChild(im.inv.AddGroup(child, at), at)
	}
	for _, v := range vars {
		key := [2]string{name, v.Name}
		if other := im.groupVars[key]; other != nil && other.Origin.File == at.File && !value.Equal(other.Value, v.Value) {
			return fmt.Errorf("%s of group %s has another value in %s; set it in one place", v.Name, name, other.Origin.Resource)
		}
		im.groupVars[key] = v
	}
	return group.Set(vars...)
}
