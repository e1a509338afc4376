package source_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/source"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

// state returns raw state. Each resource is "MODULE TYPE NAME INSTANCES", with - for the root module.
func state(resources ...string) string {
	for i, resource := range resources {
		f := strings.SplitN(resource, " ", 4)
		resources[i] = fmt.Sprintf(`{"module": %q, "mode": "managed", "type": %q, "name": %q, "instances": [%s]}`, strings.TrimPrefix(f[0], "-"), f[1], f[2], f[3])
	}
	return `{"version": 4, "resources": [` + strings.Join(resources, ",") + `]}`
}

// load reads a state with the options of its source, and returns "groups variables" by host.
func load(t *testing.T, state, options string) (map[string]string, error) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"s": state, ".ensure-inventory.yml": "sources:\n  - {terraform: s, " + options + "}"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	inv, err := source.Load(t.Context(), []string{filepath.Join(dir, ".ensure-inventory.yml")}, source.Options{Keyring: &document.Keyring{}})
	if err != nil {
		return nil, err
	}
	hosts := map[string]string{}
	for _, host := range inv.Hosts {
		words := model.GroupNames(host.Lineage())
		for _, v := range (model.Combiner{}).Set(host.Vars) {
			if _, trusted := v.Value.(string); trusted {
				words = append(words, "trusted")
			}
			if v.Name != "tf_resource" {
				words = append(words, v.Name+"="+value.Str(v.Value))
			}
		}
		hosts[host.Name] = strings.Join(words, " ")
	}
	return hosts, nil
}

func TestMachinesOfEachProvider(t *testing.T) {
	const both, private = "ansible_host=203.0.113.1 tf_id=i tf_private_ip=192.0.2.1 tf_public_ip=203.0.113.1", "ansible_host=192.0.2.1 tf_id=i tf_private_ip=192.0.2.1"
	for kind, c := range map[string]struct{ attributes, want string }{
		"aws_instance":                   {`"tags": {"Name": "m"}, "public_ip": "PUB", "private_ip": "PRIV"`, both + " tf_tags={'Name': 'm'}"},
		"google_compute_instance":        {`"network_interface": [{"network_ip": "PRIV", "access_config": [{"nat_ip": "PUB"}]}], "zone": "z"`, both + " tf_zone=z"},
		"azurerm_linux_virtual_machine":  {`"public_ip_address": "", "private_ip_address": "PRIV"`, private},
		"digitalocean_droplet":           {`"ipv4_address": "PUB", "ipv4_address_private": "PRIV", "tags": ["a"]`, both + " tf_tags=['a']"},
		"hcloud_server":                  {`"ipv4_address": "PUB", "network": [{"ip": "PRIV"}]`, both},
		"vsphere_virtual_machine":        {`"default_ip_address": null, "guest_ip_addresses": ["fe80::1", "PRIV"]`, private},
		"proxmox_vm_qemu":                {`"default_ipv4_address": "PRIV", "vmid": 100`, private + " tf_vmid=100"},
		"proxmox_virtual_environment_vm": {`"ipv4_addresses": [["127.0.0.1"], ["PRIV"]]`, private},
		"libvirt_domain":                 {`"network_interface": [{"addresses": []}, {"addresses": ["PRIV"]}]`, private},
	} {
		attributes := strings.NewReplacer("PUB", "203.0.113.1", "PRIV", "192.0.2.1").Replace(c.attributes)
		got, err := load(t, state("module.a.module.b "+kind+` x {"attributes": {"id": "i", "name": "m", "user_data": "secret", "admin_password": "secret", `+attributes+`}}`), "")
		if diff := cmp.Diff(map[string]string{"m": kind + " " + c.want}, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", kind, err, diff)
		}
	}
}

func TestWhatBecomesAHost(t *testing.T) {
	const web = `- aws_instance web {"attributes": {"public_ip": "203.0.113.1", "private_ip": "192.0.2.1", "tags": {"Name": "w"}}}`
	const webVars = " tf_private_ip=192.0.2.1 tf_public_ip=203.0.113.1 tf_tags={'Name': 'w'}"
	const declared = `- ensure_host h {"attributes": {"name": "w", "groups": ["g"], "vars": {"value": {"ansible_host": "{{ x }}"}, "type": ["map", "string"]}}}`
	for name, c := range map[string]struct {
		state, options string
		want           map[string]string
	}{
		"no resources": {state(), "", map[string]string{}},
		"instances with no name, but not a deposed one": {
			state(`module.m["a.b"].module.n aws_instance web {"index_key": "x", "attributes": {}}, {"index_key": 0, "attributes": {}}, {"index_key": "old", "deposed": "1", "attributes": {}}`), "",
			map[string]string{"m-a.b-n-web-x": "aws_instance", "m-a.b-n-web-0": "aws_instance"},
		},
		"no data source":                    {strings.Replace(state(web), "managed", "data", 1), "", map[string]string{}},
		"private first":                     {state(web), "prefer_private_address: true", map[string]string{"w": "aws_instance ansible_host=192.0.2.1" + webVars}},
		"a declaration adds to its machine": {state(declared, web), "", map[string]string{"w": "aws_instance g ansible_host={{ x }}" + webVars}},
		"declarations alone, templated":     {state(declared, web), "machines: false, allow_templates: true", map[string]string{"w": "g trusted ansible_host={{ x }}"}},
		"a type turned off":                 {state(web), "resources: {aws_instance: false}", map[string]string{}},
		"the ansible provider": {
			state(`- ansible_host h {"attributes": {"name": "a", "groups": ["g"], "variables": {"x": "1"}}}`, `- ansible_group p {"attributes": {"name": "p", "children": ["g"]}}`), "",
			map[string]string{"a": "p g x=1"},
		},
		"variables of their own, by priority": {
			stateOf("ansible_host_var 'inventory_hostname': 'a', 'key': 'x', 'value': 'wins'", "ansible_host 'inventory_hostname': 'a', 'vars': {'x': '1', 'y': 'wins'}",
				"ansible_host_var 'inventory_hostname': 'a', 'key': 'y', 'value': '2', 'variable_priority': 10", "ansible_group_var 'inventory_group_name': 'g', 'key': 'z', 'value': '3'"), "",
			map[string]string{"a": "ungrouped x=wins y=wins"},
		},
		"default tags": {
			stateOf("aws_instance 'tags': {'Name': 'w'}, 'tags_all': {'Name': 'w', 'Env': 'prod'}"), "group_by: tags.Env",
			map[string]string{"w": "aws_instance env_prod tf_tags={'Env': 'prod', 'Name': 'w'}"},
		},
		"no template": {stateOf("proxmox_virtual_environment_vm 'name': 't', 'template': true"), "", map[string]string{}},
		"no sensitive attribute, and no option for ssh as an address": {
			state(`- aws_instance web {"attributes": {"public_ip": "-oX", "tags": {"a": "b"}}, "sensitive_attributes": [[{"type": "get_attr", "value": "tags"}, {"type": "index", "value": {"value": "a"}}]]}`), "",
			map[string]string{"web": "aws_instance"},
		},
		"show -json": {
			`{"format_version": "1.0", "values": {"root_module": {"child_modules": [{"address": "module.a[0]", "resources": [
				{"mode": "managed", "type": "aws_instance", "name": "x", "index": 1, "values": {"ami": "a", "tags": {"k": "v"}}, "sensitive_values": {"tags": {"k": true}}},
				{"mode": "managed", "type": "aws_instance", "name": "y", "deposed_key": "1", "values": {}}]}]}}}`, "",
			map[string]string{"a-0-x-1": "aws_instance tf_ami=a"},
		},
		"any type, grouped by attributes": {
			state(`- my_vm v {"attributes": {"id": "secret", "label": "My VM", "ipv4_address": "192.0.2.1/24", "size": 2, "roles": ["a-b", "1c"], "tags": {"k8s.io/Role": "db"}}}`),
			`group_by: [tags.k8s.io/Role, tags.Absent], resources: {my_vm: {name: label, address: ipv4_address, groups: g, vars: {n: size}, group_by: [size, tags, {attribute: roles, prefix: ""}]}}`,
			map[string]string{"My-VM": "_1c a_b g my_vm role_db size_2 tags_k8s_io_Role_db ansible_host=192.0.2.1 n=2"},
		},
	} {
		got, err := load(t, c.state, c.options)
		if diff := cmp.Diff(c.want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestBadStateOrConfigIsAnError(t *testing.T) {
	const twins = `- aws_instance web {"index_key": "a", "attributes": {"tags": {"Name": "w"}}}, {"index_key": "b", "attributes": {"tags": {"Name": "w"}}}`
	group := func(name, vars string) string {
		return "- ensure_group " + name + ` {"attributes": {"name": "g", "vars": ` + vars + `}}`
	}
	for _, c := range []struct{ state, options, want string }{
		{"", "", "empty or half-written"},
		{`{"version": 4,` + "\n<<<<<<< HEAD\n" + `"serial": 2}`, "", "s:2: the state is damaged or half-written: invalid character '<'"},
		{`{"version": 4,` + "\n" + `"resources": [`, "", "s:2: the state is empty or half-written"},
		{`{}`, "", "no Terraform state"},
		{`[]`, "", "no Terraform state: it cannot be the JSON array"},
		{"{\n" + `"version": "4"}`, "", "s:2: this is no Terraform state: version cannot be the JSON string"},
		{`{"version": 3, "modules": []}`, "", "version 3"},
		{`{"serial": 1, "encrypted_data": "x", "encryption_version": "v0"}`, "", "encrypted"},
		{`{"format_version": "1.2", "planned_values": {}}`, "", "this is a plan"},
		{state(twins, `- aws_instance x {"attributes": {"tags": {"Name": "w-a"}}}`), "", `(aws_instance.x): the host name w-a is already taken by`},
		{state(twins, `- ensure_host h {"attributes": {"name": "w"}}`), "", "several machines are named w, so they are the hosts w-a, w-b"},
		{stateOf("ansible_host_var 'inventory_hostname': 'h', 'key': 'k', 'value': '1'", "ansible_host_var 'inventory_hostname': 'h', 'key': 'k', 'value': '2'"), "", "k of host h has another value"},
		{state(`- ensure_host a {"attributes": {"name": "h"}}`, `- ensure_host b {"attributes": {"name": "h"}}`), "", "(ensure_host.a); give them different names"},
		{state(`- ansible_host a {"attributes": {"name": "../x"}}`), "", "cannot name a host"},
		{state(`- aws_instance a {"attributes": {"tags": {"__ansible_vault": "x"}}}`), "", "instruction to Ansible"},
		{state(`- aws_instance a {"attributes_flat": {}}`), "", "no attributes in the current format"},
		{state(group("a", `{"x": 1}`), group("b", `{"x": 2}`)), "", "x of group g has another value in ensure_group.a"},
		{state(twins), "name: tags.Host", "it has no tags.Host to name the host by"},
		{state(twins), "resources: {aws_instance: {name: tgas.Name}}", "no such attribute (did you mean tags?)"},
		{state(), "workspace: dev", "a state file, which has no workspaces"},
		{state(), "groupby: x", ".ensure-inventory.yml:2: unknown option groupby (did you mean group_by?)"},
		{state(), "timeout: 30", "expected a duration"},
		{state(), "machines: maybe", "machines: expected true or false"},
		{state(), "name: '{{ x }}'", "runs no Jinja"},
	} {
		if _, err := load(t, c.state, c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
}
