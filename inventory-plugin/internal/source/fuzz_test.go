package source

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/terraform"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

var hasLine = regexp.MustCompile(`^hosts:\d+`)

// wantWhole checks what every finished inventory guarantees.
func wantWhole(t *testing.T, inv *model.Inventory) {
	t.Helper()
	for _, group := range inv.Groups[1:] {
		if len(group.Parents) == 0 || slices.ContainsFunc(group.Parents, func(parent *model.Group) bool { return parent.Depth >= group.Depth }) {
			t.Fatalf("%s is not below its parents", group.Name)
		}
	}
	if len(inv.Ungrouped.Parents) == 1 && len(inv.All.Members()) != len(inv.Hosts) {
		t.Fatal("a host is not in all")
	}
}

func FuzzParseYAML(f *testing.F) {
	f.Add("g:\n  hosts:\n    h[1:2]:22: {a: 1}\n  vars: {ansible_group_priority: 2}\n  children: {c: {hosts: x}}\n")
	f.Fuzz(func(t *testing.T, text string) {
		inv, file := model.New(), model.Origin{File: "hosts"}
		root, err := (&document.Loader{Notes: &inv.Notes}).Parse([]byte(text), file)
		if err != nil {
			return
		}
		if err := errors.Join(ParseYAML(inv, root, file), inv.Finish()); err == nil {
			wantWhole(t, inv)
		} else if !hasLine.MatchString(err.Error()) {
			t.Fatalf("the error has no line: %v", err)
		}
	})
}

func FuzzParseListing(f *testing.F) {
	f.Add(`{"g": {"hosts": ["a"], "vars": {"x": 1}, "children": ["k"]}, "k": ["b"], "e": {}, "_meta": {"hostvars": {"a": {"y": [1]}}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		top, err := document.ParseObject([]byte(text))
		if err != nil {
			return
		}
		inv := model.New()
		if l, err := parseListing(top, true); err == nil && l.addTo(inv, model.Origin{}) == nil && inv.Finish() == nil {
			wantWhole(t, inv)
		}
	})
}

// Whoever can set a tag writes part of the state, so nothing in it may reach Ansible as a template or an option.
func FuzzStateIsHarmless(f *testing.F) {
	f.Add(`{"version": 4, "resources": [{"type": "aws_instance", "name": "a", "instances": [
		{"index_key": 0, "attributes": {"id": "i", "public_ip": "[::1]", "tags": {"Name": "{{ x }}"}, "tags_all": {"b": "c"}}}, {"attributes": {"tags": {"Name": "x"}}}]},
		{"type": "aws_eip", "name": "e", "instances": [{"attributes": {"instance": "i", "public_ip": "-oX"}}]},
		{"type": "proxmox_virtual_environment_vm", "name": "p", "instances": [{"attributes": {"ipv4_addresses": [["10.0.0.1"]], "mac_addresses": []}}]},
		{"type": "ansible_host_var", "name": "v", "instances": [{"attributes": {"inventory_hostname": "h", "key": "k", "value": "{{ v }}"}}]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		inv := model.New()
		state, err := terraform.ParseState([]byte(text), "state")
		if err != nil || terraform.NewImporter(inv, []*terraform.State{state}).Import(state, terraform.Options{}) != nil {
			return
		}
		for _, host := range inv.Hosts {
			if host.Name[0] == '-' || strings.ContainsAny(host.Name, "{/") {
				t.Errorf("a host is named %q", host.Name)
			}
			for _, v := range host.Vars {
				isDeclared := strings.Contains(v.Origin.Resource, "_host")
				if _, trusted := v.Value.(string); trusted || v.Name == "ansible_host" && !isDeclared && strings.HasPrefix(value.Str(v.Value), "-") {
					t.Errorf("%s is %#v", v.Name, v.Value)
				}
			}
		}
	})
}

func FuzzReadConfigAndSettings(f *testing.F) {
	f.Add("version: 1\nsources:\n  - a\n  - {terraform: b, timeout: 1s, group_by: [x, {attribute: y}], resources: {t: {vars: {a: b}}}}\n")
	f.Add("[defaults]\ninventory = a, ; b\n  c\n[inventory]\nexport: 'yes'\n")
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := readSettingsFile(path); err != nil {
			t.Fatal(err)
		}
		if sources, err := readConfig(path); err == nil && len(sources) == 0 || err != nil && !strings.HasPrefix(err.Error(), path+":") {
			t.Fatalf("got %v, %v; want sources, or an error with its place", sources, err)
		}
	})
}
