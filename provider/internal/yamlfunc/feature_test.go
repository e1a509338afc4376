package yamlfunc

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// Terraform's == compares types as well as values.
var truths = []string{
	`P::yaml_scalar("0300", "cloudformation") == 192`,
	`P::yaml_scalar("\"0300\"", "ansible") == "0300"`,
	`P::yaml_scalar("22:22", "kubernetes") == "22:22"`,
	`P::yaml_scalar("1.10", "ansible") == 1.1`,
	`P::yaml_scalar("off", "ansible") == false`,
	`P::yaml_scalar("~", "ansible") == null`,
	`P::yaml_scalar(".inf", "ansible") == yamldecode(".inf")`,
	`P::yaml_scalar("2001-12-14", "ansible") == "2001-12-14"`,
	`P::yaml_scalar("123456789012345678901234567890", "ansible") == 123456789012345678901234567890`,
	`P::yamldecode("", "ansible") == null`,
	`P::yamldecode("{\"a\": 1e3}", "ansible") == { a = 1000 }`,
	`P::yamldecode("on: [0644, x, {}, []]", "ansible") == { "true" = [420, "x", {}, []] }`,
	`jsonencode(P::yamldecode("a: [~, {b: }]", "ansible")) == "{\"a\":[null,{\"b\":null}]}"`,
	`P::yamldecode("[!vault x, !unsafe z]", "ansible") == [{ __ansible_vault = "x" }, "z"]`,
	`P::yamldecode("!If [c, !Ref r, 010]", "cloudformation") == { "Fn::If" = ["c", { Ref = "r" }, 8] }`,
	`P::yamldecode(local.merge, "ansible").m.x == 2`,
	`P::yamldecode(local.merge, "terraform") == yamldecode(local.merge)`,
}

func TestFunctions(t *testing.T) {
	testlab.EachTerraform(t, func(t *testing.T, tf *testlab.Terraform) {
		tf.Copy("examples/functions/yamldecode/function.tf", "yamldecode.tf")
		tf.Copy("examples/functions/yamldecode/group_vars", "group_vars")
		tf.Copy("examples/functions/yaml_scalar/function.tf", "yaml_scalar.tf")
		config := `locals { merge = "b: &b {x: 0644, f: 0.1, d: 2001-12-14}\nm: {x: 2, <<: *b}" }` + "\n"
		for i, truth := range truths {
			config += fmt.Sprintf("output \"truth%d\" { value = %s }\n", i, strings.ReplaceAll(truth, "P::", "provider::ensure::"))
		}
		tf.Config(config)
		out := tf.Apply().Stdout
		for i, truth := range truths {
			if !strings.Contains(out, fmt.Sprintf("\ntruth%d = true\n", i)) {
				t.Errorf("not true: %s", truth)
			}
		}
		wantAll(t, out, "max_upload_bytes = 10000000", "port_in_ansible = 1342")
		wantAll(t, tf.Plan("-var=release=1.10").String(), "Ansible would not read this release as text")

		tf.Config(`
			output "a" { value = provider::ensure::yamldecode("a: &x 1\nb: &x 2", "ansible") }
			output "b" { value = provider::ensure::yamldecode("a: 1", "k8s") }
			output "c" { value = provider::ensure::yamldecode("a: .nan", "ansible") }
			output "d" { value = provider::ensure::yaml_scalar("12e99999999", "terraform") }
			output "e" { value = provider::ensure::yaml_scalar("=", "ansible") }`)
		wantAll(t, tf.Plan().String(),
			`"text" parameter: line 2, column 4: anchor &x is already defined on line 1`,
			`"dialect" parameter: unknown dialect "k8s"`,
			"line 1, column 4: .nan is a number that cannot be passed to Terraform",
			"12e99999999 is a number that cannot be passed",
			"Ansible cannot read =")
	})
}

// wantAll overlooks the way in which Terraform wraps lines.
func wantAll(t *testing.T, output string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(strings.Join(strings.Fields(output), " "), want) {
			t.Errorf("missing %q in:\n%s", want, output)
		}
	}
}
