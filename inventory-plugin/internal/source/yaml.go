package source

import (
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

var yamlSections = []string{"hosts", "vars", "children"}

// ParseYAML adds what a loaded document says to the inventory.
func ParseYAML(inv *model.Inventory, root any, file model.Origin) error {
	if root == nil {
		return nil
	}
	groups, ok := root.(*value.Map)
	if !ok {
		return file.At(1).Errorf("expected a mapping of groups, but found %s", value.TypeName(root))
	}
	p := yamlParser{inv: inv, file: file}
	for _, e := range groups.Entries {
		if _, err := p.group(e); err != nil {
			return err
		}
	}
	return nil
}

type yamlParser struct {
	inv  *model.Inventory
	file model.Origin
}

func (p *yamlParser) group(e value.Entry) (*model.Group, error) {
	at := p.file.At(e.Line)
	name, err := nameOf(e, "group", at)
	if err != nil {
		return nil, err
	}
	group := p.inv.AddGroup(name, at)
	if e.Value == nil {
		return group, nil
	}
	body, ok := e.Value.(*value.Map)
	if !ok {
		return nil, at.Errorf("group %s is %s; expected a mapping with hosts, vars or children", name, value.TypeName(e.Value))
	}
	for _, section := range body.Entries {
		if err := p.section(group, section); err != nil {
			return nil, err
		}
	}
	return group, nil
}

func (p *yamlParser) section(group *model.Group, section value.Entry) error {
	at, key := p.file.At(section.Line), value.KeyText(section.Key)
	var read func(*model.Group, value.Entry) error
	switch key {
	case "hosts":
		read = p.host
	case "children":
		read = p.child
	case "vars":
		read = func(group *model.Group, e value.Entry) error {
			// Ansible copies the value, so an alias in a source is none in its YAML output.
			return group.Set(&model.Var{Name: value.KeyText(e.Key), Value: value.Clone(e.Value), Origin: p.file.At(e.Line)})
		}
	default:
		p.inv.Warn(at.Finding(model.IgnoredText, "%s in group %s is ignored; expected hosts, vars or children%s", key, group.Name, model.Hint(key, yamlSections)))
		return nil
	}
	switch body := section.Value.(type) {
	case nil:
	case string:
		if key == "vars" {
			p.inv.Warn(at.Finding(model.SurprisingValue, "vars of group %s is text, so it names one variable with no value; write name: value, with an ordinary space", group.Name))
		}
		return read(group, value.Entry{Key: body, Line: section.Line})
	case *value.Map:
		for _, e := range body.Entries {
			if err := read(group, e); err != nil {
				return err
			}
		}
	default:
		return at.Errorf("%s of group %s is %s; expected a mapping, with a colon after each name", key, group.Name, value.TypeName(body))
	}
	return nil
}

func (p *yamlParser) child(group *model.Group, e value.Entry) error {
	child, err := p.group(e)
	if err == nil {
		group.AddChild(child, p.file.At(e.Line))
	}
	return err
}

func (p *yamlParser) host(group *model.Group, e value.Entry) error {
	at := p.file.At(e.Line)
	text, err := nameOf(e, "host", at)
	if err != nil {
		return err
	}
	names, port, err := model.ExpandRanges(text)
	if err != nil {
		return at.Errorf("%w", err)
	}
	var vars []*model.Var
	if body, ok := e.Value.(*value.Map); ok {
		vars = model.VarsOf(body, p.file)
	} else if !value.IsEmpty(e.Value) {
		return at.Errorf("host %s is %s; expected a mapping of variables, or nothing", text, value.TypeName(e.Value))
	}
	return p.inv.AddHosts(group, names, port, vars, at)
}

func nameOf(e value.Entry, what string, at model.Origin) (string, error) {
	name, ok := e.Key.(string)
	switch {
	case !ok:
		return "", at.Errorf("the name of this %s is %s to YAML; put it in quotes", what, value.TypeName(e.Key))
	case name == "":
		return "", at.Errorf("a %s name is empty", what)
	}
	return name, nil
}
