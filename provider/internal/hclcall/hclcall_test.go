package hclcall_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// outputs applies the configuration and returns each output: text as it is,
// anything else as JSON.
func outputs(t *testing.T, tf *testlab.Terraform) map[string]string {
	t.Helper()
	tf.Apply()
	var state struct {
		Outputs map[string]struct{ Value any }
	}
	if err := json.Unmarshal([]byte(tf.Read("terraform.tfstate")), &state); err != nil {
		t.Fatal(err)
	}
	values := map[string]string{}
	for name, output := range state.Outputs {
		if text, ok := output.Value.(string); ok {
			values[name] = text
		} else if encoded, err := json.Marshal(output.Value); err == nil {
			values[name] = string(encoded)
		}
	}
	return values
}

func TestModuleCall(t *testing.T) {
	testlab.EachTerraform(t, func(t *testing.T, tf *testlab.Terraform) {
		tf.Copy("examples/data-sources/ensure_module_call", ".")
		tf.Write("db/main.tf", "variable \"key\" {\n  default = \"hunter2\"\n  sensitive = true\n}\noutput \"url\" { value = var.key }\n")
		tf.Config(`
data "ensure_module_call" "db" {
  source         = "acme/db/aws"
  module_dir     = "db"
  module_version = "1.0.0"
  no_defaults    = true
  no_outputs     = true
}
output "db" { value = data.ensure_module_call.db.hcl }
output "db_inputs" { value = data.ensure_module_call.db.variables }
output "db_outputs" { value = data.ensure_module_call.db.outputs }
`)
		got := outputs(t, tf)
		for name, want := range map[string]string{
			"usage":           tf.MustRun("ensure", "hcl", "module", "./modules/instances", "--name", "web").Stdout,
			"optional_inputs": `["instance_type","instance_counts"]`,
			"db":              "module \"db\" {\n  source  = \"acme/db/aws\"\n  version = \"1.0.0\"\n}\n",
			"db_inputs":       `[{"default":null,"deprecated":null,"description":"","ephemeral":false,"name":"key","nullable":true,"required":false,"sensitive":true,"type":"any"}]`,
			"db_outputs":      `[{"deprecated":null,"description":"","ephemeral":false,"name":"url","sensitive":true}]`,
		} {
			if got[name] != want {
				t.Errorf("%s is\n%s\nwant\n%s", name, got[name], want)
			}
		}

		tf.Write("db/main.tf", "variable {}\n")
		if out := tf.Plan(); out.Code != 1 || !strings.Contains(out.Stderr, "1: variable {}") {
			t.Errorf("the error should show the module's line:\n%s", out)
		}
	})
}

func TestHCLEncode(t *testing.T) {
	const value = `{
  "for"   = "$${a} %%{b} \u001b"
  text    = "a\n  b\n"
  numbers = [1 / 3, 0.1, -1e300, 1180591620717411303424, 123456789012345678901234567890]
  typed   = [toset(["b", "a"]), tomap({ "k.1" = true }), tolist([]), {}, null, tostring(null), tolist([null])]
}`
	testlab.EachTerraform(t, func(t *testing.T, tf *testlab.Terraform) {
		tf.Copy("examples/functions/hclencode/function.tf", "function.tf")
		tf.Config(`
resource "terraform_data" "later" { input = "x" }
output "later" { value = provider::ensure::hclencode([terraform_data.later.output]) }
output "null" { value = provider::ensure::hclencode(null) }
output "encoded" { value = provider::ensure::hclencode(` + value + `) }
`)
		got := outputs(t, tf)
		for name, want := range map[string]string{
			"tfvars": "settings = {\n  greeting = \"Hello, $${name}\"\n  ports    = [80, 443]\n}\n",
			"later":  `["x"]`,
			"null":   "null",
		} {
			if got[name] != want {
				t.Errorf("%s is %q, want %q", name, got[name], want)
			}
		}

		tf.MustRun(tf.Program, "fmt", "-check", "-diff", tf.Write("terraform.tfvars", "back = "+got["encoded"]+"\n"))
		tf.Write("back.tf", `variable "back" {}`)
		tf.Config(`output "same" { value = jsonencode(var.back) == jsonencode(` + value + `) }`)
		if outputs(t, tf)["same"] != "true" {
			t.Errorf("this reads back as another value:\n%s", got["encoded"])
		}
	})
}
