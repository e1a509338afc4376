package inventory_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestDeclarationsReachTheInventoryWithTheirTypes(t *testing.T) {
	testlab.EachTerraform(t, func(t *testing.T, tf *testlab.Terraform) {
		tf.Copy("examples/resources/ensure_host/resource.tf", "host.tf")
		tf.Copy("examples/resources/ensure_group/resource.tf", "group.tf")
		tf.Config(`
			variable "n" { default = 1 }
			resource "terraform_data" "later" { input = { name = "db1", groups = ["db"], vars = { ratio = 0.5, n = var.n } } }
			resource "ensure_host" "unknown_at_plan" {
			  name   = terraform_data.later.output.name
			  groups = terraform_data.later.output.groups
			  vars   = terraform_data.later.output.vars
			}
			resource "ensure_host" "odd" {
			  name = "odd"
			  vars = { type = "string", value = null, big = 123456789012345678901234567890, set = toset([1]), map = tomap({ a = var.n }), hidden = sensitive(7) }
			}
			resource "ensure_host" "bare" { name = "bare" }`)
		tf.Apply()
		tf.WantNoChanges()

		listed := tf.MustRun("ensure-inventory", "-i", "terraform.tfstate", "--list").Stdout
		want := `{"_meta": {"profile": "inventory_legacy", "hostvars": {
			"db1": {"ansible_user": {"__ansible_unsafe": "deploy"}, "keep_backups": 14, "n": 1, "ratio": 0.5},
			"odd": {"type": {"__ansible_unsafe": "string"}, "value": null, "big": 123456789012345678901234567890, "set": [1], "map": {"a": 1}, "hidden": 7},
			"web1": {"ansible_user": {"__ansible_unsafe": "deploy"}, "keep_backups": 14, "ansible_host": {"__ansible_unsafe": "192.0.2.11"}, "ports": [80, 443], "tls": {"enabled": true}},
			"web2": {"ansible_user": {"__ansible_unsafe": "deploy"}, "keep_backups": 14, "ansible_host": {"__ansible_unsafe": "192.0.2.12"}, "ports": [80, 443], "tls": {"enabled": true}}}},
			"all": {"children": ["ungrouped", "prod"]}, "prod": {"children": ["db", "web"]},
			"db": {"hosts": ["db1"]}, "web": {"hosts": ["web1", "web2"]}, "ungrouped": {"hosts": ["bare", "odd"]}}`
		if diff := cmp.Diff(decode(t, want), decode(t, listed)); diff != "" {
			t.Error(diff)
		}
		tf.Write("shown.json", tf.MustRun(tf.Program, "show", "-json").Stdout)
		if diff := cmp.Diff(listed, tf.MustRun("ensure-inventory", "-i", "shown.json", "--list").Stdout); diff != "" {
			t.Errorf("show -json gives another inventory:\n%s", diff)
		}

		if out := tf.Apply("-var", "n=changed"); !strings.Contains(out.Stdout, "0 added, 3 changed, 0 destroyed") {
			t.Errorf("a new type of value is no update in place:\n%s", out)
		}
		tf.Destroy()
		if out := tf.MustRun("ensure-inventory", "-i", ".", "--graph"); out.String() != "@all:\n  |--@ungrouped:\n" {
			t.Errorf("after destroy:\n%s", out)
		}
	})
}

func decode(t *testing.T, text string) (v any) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&v); err != nil {
		t.Fatal(err)
	}
	return v
}

func TestBadDeclarationsFailValidation(t *testing.T) {
	t.Parallel()
	tf := testlab.New(t).Terraform("terraform")
	cases := []struct{ kind, body, summary string }{
		{"host", `name = "a b"`, "Invalid Attribute Value Match"},
		{"host", `name = "-oProxyCommand"`, "Invalid Attribute Value Match"},
		{"host", "name = \"h\"\ngroups = [\"\"]", "Invalid Attribute Value Match"},
		{"host", "name = \"h\"\ngroups = [null]", "Null Set Value"},
		{"host", "name = \"web\"\ngroups = [\"web\"]", "Host named like its group"},
		{"host", "name = \"h\"\nvars = [1]", "Invalid variables"},
		{"group", `name = "_meta"`, "Invalid Attribute Value Match"},
		{"group", "name = \"g\"\nchildren = [\"g\"]", "Cycle of groups"},
		{"group", "name = \"g\"\nchildren = [\"all\"]", "Cycle of groups"},
	}
	tf.Config("")
	want := map[string]string{}
	for i, c := range cases {
		name := "case_" + string(rune('a'+i))
		tf.Write(name+".tf", `resource "ensure_`+c.kind+`" "`+name+"\" {\n"+c.body+"\n}\n")
		want[name+".tf"] = c.summary
	}
	var result struct {
		Diagnostics []struct {
			Summary string
			Range   struct{ Filename string }
		}
	}
	if err := json.Unmarshal([]byte(tf.Run("terraform", "validate", "-json").Stdout), &result); err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, d := range result.Diagnostics {
		got[d.Range.Filename] = d.Summary
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
