package source_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/source"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// stateOf returns raw state. Each resource is "TYPE ATTRIBUTES", where the attributes are JSON without the outer
// braces and with ' for ". The type of a data source starts with "data.".
func stateOf(resources ...string) string {
	for i, resource := range resources {
		kind, attributes, _ := strings.Cut(strings.ReplaceAll(resource, "'", `"`), " ")
		mode := "managed"
		if name, isData := strings.CutPrefix(kind, "data."); isData {
			mode, kind = "data", name
		}
		resources[i] = fmt.Sprintf(`{"mode": %q, "type": %q, "name": "r%d", "instances": [{"attributes": {%s}}]}`, mode, kind, i, attributes)
	}
	return `{"version": 4, "resources": [` + strings.Join(resources, ",") + `]}`
}

// loadStates reads each state as a source with the same options.
func loadStates(t *testing.T, options string, states ...string) *source.Loaded {
	t.Helper()
	lab, config := testlab.New(t), "sources:\n"
	for i, state := range states {
		config += fmt.Sprintf("  - {terraform: %s, %s}\n", lab.Write(fmt.Sprint(i), state), options)
	}
	inv, err := source.Load(t.Context(), []string{lab.Write(source.ConfigName, config)}, source.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return inv
}

// addressesOf returns ansible_host and the public, private and floating address of host m, with - for none.
func addressesOf(inv *source.Loaded) string {
	var words []string
	for _, name := range []string{"ansible_host", "tf_public_ip", "tf_private_ip", "tf_floating_ip"} {
		word := "-"
		if v := (model.Combiner{}).Set(inv.Host("m").Vars).Get(name); v != nil {
			word = value.Str(v.Value)
		}
		words = append(words, strings.TrimPrefix(word, "203.0.113."))
	}
	return strings.Join(words, " ")
}

const (
	instance = `aws_instance 'id': 'i-1', 'tags': {'Name': 'm'}, 'public_ip': '203.0.113.1', 'private_ip': '10.0.0.1', 'primary_network_interface_id': 'eni-1'`
	elastic  = `aws_eip 'id': 'e-2', 'public_ip': '203.0.113.2'`
)

// The shapes are those of each provider's documentation. In want, a bare number is the last part of 203.0.113.N.
func TestAddresses(t *testing.T) {
	const (
		azure     = `azurerm_linux_virtual_machine 'name': 'm', 'network_interface_ids': ['/resourceGroups/G/nic'], 'public_ip_address': '203.0.113.1', 'private_ip_address': '10.0.0.1'`
		nic       = `azurerm_network_interface 'id': '/resourcegroups/g/nic', 'private_ip_address': '10.0.0.2', 'ip_configuration': [{'public_ip_address_id': 'p'}]`
		droplet   = `digitalocean_droplet 'id': '7', 'name': 'm', 'ipv4_address': '203.0.113.1'`
		hetzner   = `hcloud_server 'id': '7', 'name': 'm', 'ipv4_address': '', 'ipv6_address': '<nil>'`
		openStack = `openstack_compute_instance_v2 'id': 'u', 'name': 'm', 'access_ip_v4': '10.0.0.1', 'access_ip_v6': '[2001:db8::9]', 'network': [{'port': 'p', 'fixed_ip_v4': '10.0.0.1'}]`
		proxmox   = `proxmox_virtual_environment_vm 'name': 'm', 'network_device': [{'mac_address': 'AA:01'}], 'network_interface_names': ['lo', 'docker0', 'wg0', 'eth0'],
			'mac_addresses': ['00', '02', '03', 'aa:01'], 'ipv4_addresses': [['127.0.0.1'], ['172.18.0.1'], ['10.9.0.1'], ['10.0.0.1']], 'initialization': [{'ip_config': [{'ipv4': [{'address': '%s'}]}]}]`
		libvirt = `libvirt_domain 'id': 3, 'uuid': 'u', 'name': 'm'`
		leases  = `data.libvirt_domain_interface_addresses 'domain': '%s', 'interfaces': [{'name': 'lo', 'addrs': [{'addr': '127.0.0.1'}]}, {'name': 'docker0', 'addrs': [{'addr': '172.17.0.1'}]},
			{'name': 'ens3', 'addrs': [{'addr': 'fd00::1'}, {'addr': '10.0.0.1'}]}]`
	)
	for name, c := range map[string]struct {
		resources []string
		want      string
	}{
		"aws_eip":                       {[]string{instance, elastic + `, 'instance': 'i-1', 'private_ip': '10.0.0.1'`}, "2 2 10.0.0.1 2"},
		"aws_eip by interface":          {[]string{elastic + `, 'network_interface': 'eni-1'`, instance}, "2 2 10.0.0.1 2"},
		"aws_eip of nobody":             {[]string{instance, elastic + `, 'instance': ''`}, "1 1 10.0.0.1 -"},
		"aws_eip of a second address":   {[]string{instance, elastic + `, 'instance': 'i-1', 'private_ip': '10.0.0.9'`}, "1 1 10.0.0.1 2"},
		"aws_eip_association":           {[]string{instance, elastic, `aws_eip_association 'instance_id': 'i-1', 'allocation_id': 'e-2'`}, "2 2 10.0.0.1 2"},
		"association moved away":        {[]string{instance, `aws_eip 'public_ip': '203.0.113.1', 'instance': 'i-1'`, `aws_eip_association 'instance_id': 'i-2', 'public_ip': '203.0.113.1'`}, "10.0.0.1 - 10.0.0.1 -"},
		"aws_eip moved away":            {[]string{instance, `aws_eip 'public_ip': '203.0.113.1', 'instance': 'i-2'`}, "10.0.0.1 - 10.0.0.1 -"},
		"stopped instance":              {[]string{instance, `aws_ec2_instance_state 'instance_id': 'i-1', 'state': 'stopped'`}, "10.0.0.1 - 10.0.0.1 -"},
		"spot request":                  {[]string{`aws_spot_instance_request 'id': 'sir', 'spot_instance_id': 'i-1', 'tags_all': {'Name': 'm'}, 'public_ip': '203.0.113.1'`, elastic + `, 'instance': 'i-1'`}, "2 2 - 2"},
		"Google with only IPv6":         {[]string{`google_compute_instance 'name': 'm', 'network_interface': [{'network_ip': '', 'ipv6_access_config': [{'external_ipv6': '2001:db8::1'}]}]`}, "2001:db8::1 2001:db8::1 - -"},
		"Azure, address swapped":        {[]string{azure, nic, `azurerm_public_ip 'id': 'p', 'ip_address': '203.0.113.2'`}, "2 2 10.0.0.2 -"},
		"Azure, address removed":        {[]string{azure, strings.Replace(nic, `'p'`, `''`, 1)}, "10.0.0.2 - 10.0.0.2 -"},
		"Azure, dynamic address":        {[]string{azure, nic, `azurerm_public_ip 'id': 'p', 'ip_address': ''`}, "1 1 10.0.0.2 -"},
		"Azure, interface elsewhere":    {[]string{azure}, "1 1 10.0.0.1 -"},
		"Azure, the older type":         {[]string{`azurerm_virtual_machine 'name': 'm', 'network_interface_ids': ['/resourceGroups/G/nic']`, nic, `data.azurerm_public_ip 'id': 'p', 'ip_address': '203.0.113.2'`}, "2 2 10.0.0.2 -"},
		"reserved address":              {[]string{droplet, `digitalocean_reserved_ip 'droplet_id': 7, 'ip_address': '203.0.113.2'`}, "1 1 - 2"},
		"reserved address moved away":   {[]string{droplet, `digitalocean_reserved_ip 'droplet_id': 7, 'ip_address': '203.0.113.2'`, `digitalocean_reserved_ip_assignment 'droplet_id': 8, 'ip_address': '203.0.113.2'`}, "1 1 - -"},
		"hcloud_server_network":         {[]string{hetzner, `hcloud_server_network 'server_id': 8, 'ip': '10.0.0.8'`, `hcloud_server_network 'server_id': 7, 'ip': '10.0.0.1'`}, "10.0.0.1 - 10.0.0.1 -"},
		"Hetzner, primary and floating": {[]string{hetzner, `hcloud_primary_ip 'assignee_id': 7, 'type': 'ipv4', 'ip_address': '203.0.113.1'`, `hcloud_floating_ip 'id': '5', 'ip_address': '203.0.113.2'`, `hcloud_floating_ip_assignment 'server_id': 7, 'floating_ip_id': 5`}, "1 1 - 2"},
		"OpenStack, tenant network":     {[]string{openStack}, "10.0.0.1 - 10.0.0.1 -"},
		"OpenStack, only IPv6":          {[]string{`openstack_compute_instance_v2 'name': 'm', 'access_ip_v4': '', 'access_ip_v6': '[2001:db8::9]'`}, "2001:db8::9 2001:db8::9 - -"},
		"OpenStack, public network":     {[]string{`openstack_compute_instance_v2 'name': 'm', 'access_ip_v4': '203.0.113.1', 'network': [{'fixed_ip_v4': '203.0.113.1'}, {'fixed_ip_v4': '10.0.0.1'}]`}, "1 1 10.0.0.1 -"},
		"OpenStack, by instance":        {[]string{openStack, `openstack_compute_floatingip_associate_v2 'instance_id': 'u', 'floating_ip': '203.0.113.2'`}, "2 2 10.0.0.1 2"},
		"OpenStack, by port":            {[]string{openStack, `openstack_networking_floatingip_v2 'port_id': 'p', 'address': '203.0.113.2'`}, "2 2 10.0.0.1 2"},
		"OpenStack, by a port's data":   {[]string{openStack, `data.openstack_networking_port_v2 'id': 'q', 'device_id': 'u'`, `openstack_networking_floatingip_associate_v2 'port_id': 'q', 'floating_ip': '203.0.113.2'`}, "2 2 10.0.0.1 2"},
		"OpenStack, address of a port":  {[]string{`openstack_compute_instance_v2 'name': 'm', 'network': [{'port': 'p'}]`, `openstack_networking_port_v2 'id': 'p', 'all_fixed_ips': ['10.0.0.1']`}, "10.0.0.1 - 10.0.0.1 -"},
		"Proxmox, configured":           {[]string{fmt.Sprintf(proxmox, "10.0.0.5/24")}, "10.0.0.5 - 10.0.0.5 -"},
		"Proxmox, DHCP":                 {[]string{fmt.Sprintf(proxmox, "dhcp")}, "10.0.0.1 - 10.0.0.1 -"},
		"Proxmox, only a bridge":        {[]string{`proxmox_virtual_environment_vm 'name': 'm', 'ipv4_addresses': [['127.0.0.1'], ['172.17.0.1']]`}, "- - - -"},
		"Telmate, configured":           {[]string{`proxmox_vm_qemu 'name': 'm', 'default_ipv4_address': '172.18.0.1', 'ipconfig0': 'gw=10.0.0.254,ip=10.0.0.1/24'`}, "10.0.0.1 - 10.0.0.1 -"},
		"Telmate, DHCP":                 {[]string{`proxmox_vm_qemu 'name': 'm', 'default_ipv4_address': '10.0.0.1', 'ipconfig0': 'ip=dhcp,ip6=auto'`}, "10.0.0.1 - 10.0.0.1 -"},
		"Telmate, only ssh_host":        {[]string{`proxmox_vm_qemu 'name': 'm', 'ssh_host': '10.0.0.1', 'ssh_port': '22'`}, "10.0.0.1 - 10.0.0.1 -"},
		"Telmate, a forwarded port":     {[]string{`proxmox_vm_qemu 'name': 'm', 'ssh_host': '10.0.0.9', 'ssh_port': '22100'`}, "- - - -"},
		"vSphere, powered off":          {[]string{`vsphere_virtual_machine 'name': 'm', 'clone': [{'customize': [{'network_interface': [{'ipv4_address': '10.0.0.1'}]}]}]`}, "10.0.0.1 - 10.0.0.1 -"},
		"libvirt 0.9, by UUID":          {[]string{libvirt, fmt.Sprintf(leases, "u")}, "10.0.0.1 - 10.0.0.1 -"},
		"libvirt 0.9, by name":          {[]string{libvirt, fmt.Sprintf(leases, "m")}, "10.0.0.1 - 10.0.0.1 -"},
		"libvirt 0.9, another domain":   {[]string{libvirt, fmt.Sprintf(leases, "other")}, "- - - -"},
	} {
		if got := addressesOf(loadStates(t, "", stateOf(c.resources...))); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestTelmateTagsAreAList(t *testing.T) {
	for tags, want := range map[string]string{"db;web": "tags_db tags_web", "db,web": "tags_db tags_web", "db": "tags_db", " ": "", "": ""} {
		inv := loadStates(t, "group_by: [tags]", stateOf(`proxmox_vm_qemu 'name': 'm', 'tags': '`+tags+`'`))
		if diff := cmp.Diff(strings.Fields("proxmox_vm_qemu "+want), model.GroupNames(inv.Host("m").Groups)); diff != "" {
			t.Errorf("%q: %s", tags, diff)
		}
	}
}

func TestAReleasedAddressIsNeverUsed(t *testing.T) {
	attached := elastic + `, 'instance': 'i-1'`
	for name, inv := range map[string]*source.Loaded{
		"from a later state":  loadStates(t, "", stateOf(instance), stateOf(attached)),
		"named in the config": loadStates(t, "address: public_ip", stateOf(instance, attached)),
		"as the floating one": loadStates(t, "address: [resource.floating_ip, private_ip]", stateOf(instance, attached)),
		"in the output of show": loadStates(t, "", `{"format_version": "1.0", "values": {"root_module": {"resources": [
			{"mode": "managed", "type": "aws_eip", "name": "e", "values": {"instance": "i", "public_ip": "203.0.113.2"}},
			{"mode": "managed", "type": "aws_instance", "name": "m", "values": {"id": "i", "public_ip": "203.0.113.1", "private_ip": "10.0.0.1"}}]}}}`),
	} {
		if got := addressesOf(inv); got != "2 2 10.0.0.1 2" || len(inv.Warnings) > 0 {
			t.Errorf("%s: got %s, %v", name, got, inv.Warnings)
		}
	}
}

func TestMachinesOfAnUnknownTypeDrawAWarning(t *testing.T) {
	const vultr, network = "vultr_instance 'main_ip': '203.0.113.5'", "aws_vpc 'id': 'v'"
	for _, c := range []struct{ options, state, want string }{
		{"", stateOf(vultr, network), "vultr_instance looks like a machine"},
		{"", stateOf(vultr, instance), "vultr_instance looks like a machine"},
		{"", stateOf("acme_box 'ip': '203.0.113.5'", network), "the state has no hosts, only acme_box, aws_vpc;"},
		{"", stateOf(instance, network, "aws_db_instance 'id': 'd'", "azurerm_mssql_server 'id': 's'"), ""},
		{"", stateOf(vultr, "ensure_host 'name': 'h'"), ""},
		{"", stateOf(), ""},
		{"resources: {vultr_instance: false}", stateOf(vultr, instance), ""},
		{"machines: false", stateOf(vultr), ""},
	} {
		warnings := loadStates(t, c.options, c.state).Warnings
		if c.want == "" && len(warnings) > 0 || c.want != "" && (len(warnings) != 1 || !strings.HasPrefix(warnings[0].Message, c.want)) {
			t.Errorf("%s: got %v, want %q", c.state, warnings, c.want)
		}
	}
}

func TestMachinesOfOneNameAreToldApart(t *testing.T) {
	named := func(key string) string { return `{"index_key": ` + key + `, "attributes": {"tags": {"Name": "w"}}}` }
	for want, state := range map[string]string{
		"w-0 w-1":       state("- aws_instance a " + named("0") + "," + named("1")),
		"w-eu-x w-us-x": state(`module.m["eu"] aws_instance a `+named(`"x"`), `module.m["us"] aws_instance a `+named(`"x"`)),
		"w-a w-b":       state("- aws_instance a "+named("null"), "- aws_instance b "+named("null")),
		"w-a-0 w-b-0":   state("- aws_instance a "+named("0"), "- aws_instance b "+named("0")),
	} {
		if diff := cmp.Diff(strings.Fields(want), model.HostNames(loadStates(t, "", state).Hosts)); diff != "" {
			t.Error(diff)
		}
	}
}
