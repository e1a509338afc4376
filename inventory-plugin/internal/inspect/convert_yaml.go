package inspect

import (
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

// yamlWriter gives each host and group its content where it first appears.
type yamlWriter struct {
	model.Combiner
	seen map[any]bool
}

func (w *yamlWriter) group(group, ungrouped *model.Group) any {
	if w.seen[group] {
		return nil
	}
	w.seen[group] = true
	hosts, children, body := &value.Map{}, &value.Map{}, &value.Map{}
	for _, host := range group.Hosts {
		var vars any
		if !w.seen[host] {
			w.seen[host], vars = true, orNothing(model.AsMap(w.Fold(host.Vars)))
		}
		hosts.Add(host.Name, vars)
	}
	for _, child := range group.Children {
		if content := w.group(child, ungrouped); content != nil || child != ungrouped {
			children.Add(child.Name, content)
		}
	}
	body.AddFilled("hosts", hosts)
	body.AddFilled("vars", model.AsMap(w.Fold(group.Settings())))
	body.AddFilled("children", children)
	return orNothing(body)
}

func orNothing(m *value.Map) any {
	if len(m.Entries) == 0 {
		return nil
	}
	return m
}
