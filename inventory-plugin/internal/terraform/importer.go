// Package terraform makes hosts and groups of the resources in Terraform's and OpenTofu's state, which it never writes or locks.
package terraform

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

// Importer adds the resources of one or more states to an inventory, and refuses two hosts of one name.
type Importer struct {
	inv       *model.Inventory
	owners    map[claim]model.Origin
	groupVars map[[2]string]*model.Var
	// sharedPaths says of each path that is meant for all machines of the current state whether any has it.
	sharedPaths map[string]bool
}

// claim is a host name. A machine and a declared host may share one: the declaration then adds to the machine.
type claim struct {
	name     string
	declared bool
}

// NewImporter returns an Importer that adds to inv.
func NewImporter(inv *model.Inventory) *Importer {
	return &Importer{inv: inv, owners: map[claim]model.Origin{}, groupVars: map[[2]string]*model.Var{}}
}

// Import adds the resources of the state in file.
func (im *Importer) Import(resources []*Resource, file string, options Options) error {
	im.sharedPaths = map[string]bool{}
	// Machines come first, so that what is declared about one wins.
	for _, pass := range []func(*Resource, model.Origin, Options) error{im.machine, im.declaration} {
		for _, resource := range resources {
			at := model.Origin{File: file, Resource: resource.Address()}
			if err := pass(resource, at, options); err != nil {
				return at.Errorf("%w", err)
			}
		}
	}
	im.warnOfUnmatchedConfig(resources, model.Origin{File: file}, options)
	return nil
}

// warnOfUnmatchedConfig points out what the config names in vain. It is no error, since the next apply may add it.
func (im *Importer) warnOfUnmatchedConfig(resources []*Resource, at model.Origin, options Options) {
	for _, path := range slices.Sorted(maps.Keys(im.sharedPaths)) {
		if !im.sharedPaths[path] {
			im.inv.Warn(at.Finding(model.IgnoredText, "the config names %s, but no machine has such an attribute", path))
		}
	}
	absent, unnamed := maps.Clone(options.Types), map[string]bool{}
	for _, resource := range resources {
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

// sameResource holds for one state that is reached by two paths.
func sameResource(a, b model.Origin) bool {
	if a == b || a.Resource != b.Resource {
		return a == b
	}
	infoA, errA := os.Stat(a.File)
	infoB, errB := os.Stat(b.File)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func (im *Importer) addHost(c claim, groups []string, vars []*model.Var, at model.Origin) error {
	if owner, taken := im.owners[c]; taken && !sameResource(owner, at) {
		remedy := "give them different names, or set `name: resource.slug` for this source in .ensure-inventory.yml"
		if c.declared {
			remedy = "give them different names"
		}
		return fmt.Errorf("the host name %s is already taken by %s; %s", c.name, owner, remedy)
	}
	im.owners[c] = at
	if err := checkName("host", c.name); err != nil {
		return err
	}
	host, err := im.inv.AddHost(c.name, "", at)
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

// checkName refuses a name that could act as a template, a path under host_vars, or an option of ssh.
func checkName(what, name string) error {
	if name == "" || name[0] == '-' || name[0] == '.' || strings.ContainsAny(name, "{}/") || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%q cannot name a %s; expected text with no braces, slashes or control characters that starts with neither - nor a dot", name, what)
	}
	return nil
}

// markUnsafe returns v with every string marked, so that Ansible runs no Jinja in it.
func markUnsafe(v any) (any, error) {
	var err error
	switch v := v.(type) {
	case string:
		return value.Unsafe(v), nil
	case *value.List:
		list := make(value.List, len(*v))
		for i, item := range *v {
			if list[i], err = markUnsafe(item); err != nil {
				return nil, err
			}
		}
		return &list, nil
	case *value.Map:
		m := &value.Map{}
		for _, e := range v.Entries {
			if strings.HasPrefix(value.KeyText(e.Key), "__ansible_") {
				return nil, fmt.Errorf("the key %s would be read as an instruction to Ansible; rename it", e.Key)
			}
			item, err := markUnsafe(e.Value)
			if err != nil {
				return nil, err
			}
			m.Add(e.Key, item)
		}
		return m, nil
	}
	return v, nil
}

// texts returns a scalar, or the scalars of a list, as text. It leaves out what is null or empty.
func texts(v any) []string {
	switch v := v.(type) {
	case *value.List:
		var found []string
		for _, item := range *v {
			found = append(found, texts(item)...)
		}
		return found
	case nil, *value.Map:
		return nil
	}
	if v == "" {
		return nil
	}
	return []string{value.KeyText(v)}
}
