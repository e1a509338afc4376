package terraform

import (
	"fmt"
	"net/netip"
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

// machine is a resource that is a host, with all that says how to read it.
type machine struct {
	*Attributes
	builtin     machineType
	own, common Mapping
}

func (im *Importer) machine(resource *Resource, at model.Origin, options Options) error {
	builtin, known := machineTypes[resource.Type]
	m := machine{builtin: builtin, common: options.Common}
	switch own, named := options.Types[resource.Type]; {
	case own != nil:
		m.own = *own
	case named || !known || options.NoMachines:
		return nil
	}
	var err error
	if m.Attributes, err = resource.Attributes(); err != nil {
		return err
	}
	if err := m.checkPaths(); err != nil {
		return err
	}
	for _, path := range m.common.paths() {
		im.sharedPaths[path] = im.sharedPaths[path] || m.Has(path)
	}
	name, err := m.name()
	if err != nil {
		return err
	}
	vars, err := m.vars(options.PreferPrivate)
	if err != nil {
		return err
	}
	if vars.Get("ansible_host") == nil {
		im.inv.Warn(at.Finding(model.NoAddress, "host %s has no address in the state, so Ansible will connect to its name", name))
	}
	return im.addHost(claim{name: name}, append([]string{resource.Type}, m.groups()...), model.VarsOf(vars, at), at)
}

// checkPaths catches a misspelt attribute, which would otherwise read as one that is not set.
func (m machine) checkPaths() error {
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

func (m machine) name() (string, error) {
	usual := []string{"name", "resource.slug"}
	if m.builtin.name != "" {
		usual[0] = m.builtin.name
	}
	paths := firstOf(m.own.Name, m.common.Name, usual)
	for _, path := range paths {
		for _, text := range texts(m.Get(path)) {
			if name := strings.Trim(notInHostName.ReplaceAllString(text, "-"), "-."); name != "" {
				return name, nil
			}
		}
	}
	return "", fmt.Errorf("it has no %s to name the host by; add resource.slug to the list under name", strings.Join(paths, " or "))
}

// address returns the first usable address at the paths, or "".
func (m machine) address(paths []string, chosenByUser bool) string {
	for _, path := range paths {
		for _, text := range texts(m.Get(path)) {
			text, _, _ = strings.Cut(text, "/") // a prefix length
			if ip, err := netip.ParseAddr(text); err == nil && ip.Zone() == "" {
				// Guest agents list loopback and link-local addresses first.
				if chosenByUser || ip.IsGlobalUnicast() {
					return text
				}
			} else if _, _, valid := model.SplitAddress(text); valid && text != "dhcp" && !strings.ContainsAny(text, ":[") {
				return text
			}
		}
	}
	return ""
}

func (m machine) vars(preferPrivate bool) (*value.Map, error) {
	public, private := m.address(m.builtin.public, false), m.address(m.builtin.private, false)
	address := public
	if chosen := firstOf(m.own.Address, m.common.Address); chosen != nil {
		address = m.address(chosen, true)
	} else if public == "" || preferPrivate && private != "" {
		address = private
	}
	vars := &value.Map{}
	add := func(name string, v any) {
		if v != nil && v != "" {
			vars.Entries = slices.DeleteFunc(vars.Entries, func(e value.Entry) bool { return e.Key == name })
			vars.Add(name, v)
		}
	}
	add("ansible_host", address)
	add("tf_resource", m.Get("resource.address"))
	add("tf_public_ip", public)
	add("tf_private_ip", private)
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

func (m machine) groups() []string {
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
