package terraform

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

var (
	notInHostName  = regexp.MustCompile(`[^\pL\pN._-]+`)
	notInGroupName = regexp.MustCompile(`[^A-Za-z0-9_]`)
)

// These paths give the addresses of a built-in type, wherever they are kept.
const (
	publicIP   = "resource.public_ip"
	privateIP  = "resource.private_ip"
	floatingIP = "resource.floating_ip"
)

// machine is a resource that is a host, with all that says how to read it.
type machine struct {
	*Attributes
	builtin     machineType
	own, common Mapping
	name        string
	stale       []string // see addresses
}

func machinesOf(state *State, options Options, l *links) ([]*machine, error) {
	var machines []*machine
	for _, resource := range state.Resources {
		builtin, known := machineTypes[resource.Type]
		m := &machine{builtin: builtin, common: options.Common}
		switch own, named := options.Types[resource.Type]; {
		case own != nil:
			m.own = *own
		case named || !known || options.NoMachines:
			continue
		}
		var err error
		m.Attributes, err = resource.Attributes()
		if err != nil {
			return nil, resource.origin().Errorf("%w", err)
		}
		if strings.HasPrefix(resource.Type, "proxmox_") && m.Get("template") == true { // an image, which never runs
			continue
		}
		if err := m.read(l); err != nil {
			return nil, resource.origin().Errorf("%w", err)
		}
		machines = append(machines, m)
	}
	return machines, nil
}

func (m *machine) read(l *links) (err error) {
	m.inherit(m.builtin.inherited[0], m.builtin.inherited[1])
	m.split(m.builtin.joined)
	if m.builtin.addresses != nil {
		found := m.builtin.addresses(m.Attributes, l)
		m.stale = found.stale
		m.derived = map[string]any{}
		for path, candidates := range map[string][]string{publicIP: found.public, privateIP: found.private, floatingIP: found.floating} {
			m.derived[path] = nil
			if address := firstUsable(candidates, false); address != "" {
				m.derived[path] = address
			}
		}
	}
	if err := m.checkPaths(); err != nil {
		return err
	}
	m.name, err = m.usualName()
	return err
}

// separateNamesakes renames the machines that share a name, and returns their new names by the old one. It adds
// the keys of count and for_each, or where those are no help, the whole resource.slug.
func separateNamesakes(machines []*machine) map[string][]string {
	byName := map[string][]*machine{}
	for _, m := range machines {
		byName[m.name] = append(byName[m.name], m)
	}
	renamed := map[string][]string{}
	for name, namesakes := range byName {
		if len(namesakes) == 1 {
			continue
		}
		withKeys, withSlugs := make([]string, len(namesakes)), make([]string, len(namesakes))
		for i, m := range namesakes {
			withKeys[i], withSlugs[i] = asHostName(name+"-"+m.resource.keys()), asHostName(name+"-"+m.text("resource.slug"))
		}
		renamed[name] = withKeys
		if slices.Contains(withKeys, name) || len(distinct(withKeys)) < len(namesakes) {
			renamed[name] = withSlugs
		}
		for i, m := range namesakes {
			m.name = renamed[name][i]
		}
	}
	return renamed
}

func asHostName(text string) string {
	return strings.Trim(notInHostName.ReplaceAllString(text, "-"), "-.")
}

// checkPaths catches a misspelt attribute, which would otherwise read as one that is not set.
func (m *machine) checkPaths() error {
	for _, path := range m.own.paths() {
		if name, _, _ := strings.Cut(path, "."); !m.Has(path) {
			return fmt.Errorf("the config names %s, but the resource has no such attribute%s", path, model.Hint(name, m.Names()))
		}
	}
	return nil
}

// firstOf returns the most specific of the choices that is set.
func firstOf(choices ...[]string) []string {
	for _, paths := range choices {
		if len(paths) > 0 {
			return paths
		}
	}
	return nil
}

func (m *machine) usualName() (string, error) {
	usual := []string{"name", "resource.slug"}
	if m.builtin.name != "" {
		usual[0] = m.builtin.name
	}
	paths := firstOf(m.own.Name, m.common.Name, usual)
	for _, path := range paths {
		for _, text := range texts(m.Get(path)) {
			if name := asHostName(text); name != "" {
				return name, nil
			}
		}
	}
	return "", fmt.Errorf("it has no %s to name the host by; add resource.slug to the list under name", strings.Join(paths, " or "))
}

// address returns what Ansible connects to, or "".
func (m *machine) address(preferPrivate bool) string {
	chosen := firstOf(m.own.Address, m.common.Address)
	switch {
	case chosen == nil && preferPrivate:
		return m.text(privateIP, publicIP)
	case chosen == nil:
		return m.text(publicIP, privateIP)
	}
	var candidates []string
	for _, text := range m.texts(chosen...) {
		if slices.Contains(m.stale, text) { // whoever names the machine's public address means the one that it has
			text = m.text(publicIP)
		}
		candidates = append(candidates, text)
	}
	return firstUsable(candidates, true)
}

func (m *machine) vars(preferPrivate bool) (*value.Map, error) {
	vars := &value.Map{}
	add := func(name string, v any) {
		if v != nil && v != "" {
			vars.Entries = slices.DeleteFunc(vars.Entries, func(e value.Entry) bool { return e.Key == name })
			vars.Add(name, v)
		}
	}
	add("ansible_host", m.address(preferPrivate))
	add("tf_resource", m.Get("resource.address"))
	add("tf_public_ip", m.Get(publicIP))
	add("tf_private_ip", m.Get(privateIP))
	add("tf_floating_ip", m.Get(floatingIP))
	// The id of a type that is not built in can be anything, even a secret.
	for _, name := range append([]string{"id"}, m.builtin.allowed...) {
		if m.builtin.allowed != nil && !m.Sensitive(name) {
			add("tf_"+name, m.Get(name))
		}
	}
	for _, export := range slices.Concat(m.common.Vars, m.own.Vars) {
		add(export.Name, m.Get(export.Path))
	}
	marked, err := markUnsafe(vars)
	vars, _ = marked.(*value.Map)
	return vars, err
}

func (m *machine) groups() []string {
	groups := slices.Concat(m.common.Groups, m.own.Groups)
	for _, key := range slices.Concat(m.common.GroupBy, m.own.GroupBy) {
		found := m.Get(key.Path)
		names := texts(found)
		if tags, ok := found.(*value.Map); ok {
			for _, tag := range tags.Entries {
				names = append(names, strings.Join(append(texts(tag.Key), texts(tag.Value)...), "_"))
			}
		}
		for _, name := range names {
			if key.Prefix != "" || name == "" || name[0] >= '0' && name[0] <= '9' {
				name = key.Prefix + "_" + name
			}
			groups = append(groups, notInGroupName.ReplaceAllString(name, "_"))
		}
	}
	return groups
}
