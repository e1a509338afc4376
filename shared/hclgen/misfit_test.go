package hclgen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestUpdateReportsTheValuesThatTerraformRefuses(t *testing.T) {
	rule := func(condition string) string {
		return "\nvalidation {\ncondition = " + condition + "\nerror_message = \"Not that.\"\n}"
	}
	cases := []struct {
		variable, value string
		refused         bool
	}{
		{"type = list(string)", `"a"`, true},
		{"type = list(string)", `"${var.x}-a"`, true},
		{"type = list", `"a"`, true},
		{"type = string", "[var.x]", true},
		{"type = number", `"many"`, true},
		{"type = map(number)", `{ a = 1, b = "c" }`, true},
		{"type = object({ a = string, b = number })", "{ a = upper(var.x) }", true},
		{"type = object({ a = optional(list(string)) })", `{ a = "b" }`, true},
		{"nullable = false", "null", true},
		{"type = string" + rule(`contains(["a"], var.v)`), `"b"`, true},

		{"type = list(string)", `["a", 1, var.x]`, false},
		{"type = list(string)", `split(",", var.x)`, false},
		{"type = list(string)", `var.x == "" ? [] : [upper(var.x)]`, false},
		{"type = list(string)", "null", false},
		{"type = number", `"3"`, false},
		{"type = number", `"${var.x}0"`, false},
		{"nullable = false\ndefault = 1", "null", false},
		{"type = object({ a = optional(number, 2) })" + rule("var.v.a == 2"), "{}", false},
		{"type = number" + rule("var.v == 3"), `"3"`, false},
		{"type = string" + rule("can(cidrhost(var.v, 0))"), `"10.0.0.0/8"`, false},
	}
	testlab.EachTerraform(t, func(t *testing.T, tf *testlab.Terraform) {
		for i, c := range cases {
			tf.Write(fmt.Sprintf("m%d/main.tf", i), "variable \"v\" {\n"+c.variable+"\n}\n")
			tf.Write(fmt.Sprintf("call%d.tf", i), fmt.Sprintf("module \"m%[1]d\" {\nsource = \"./m%[1]d\"\nv = %s\n}\n", i, c.value))
		}
		tf.Write("x.tf", "variable \"x\" {\ntype = string\ndefault = \"1\"\n}\n")
		tf.MustRun(tf.Program, "get")
		said := tf.Run(tf.Program, "plan", "-no-color").String()
		for i, c := range cases {
			file := fmt.Sprintf("call%d.tf", i)
			_, findings := update(t, tf.Path(file), hclgen.UpdateOptions{})
			if (findings != "") != c.refused {
				t.Errorf("%s, given %s: got %q", c.variable, c.value, findings)
			}
			blamed := strings.Contains(said, "on "+file) || strings.Contains(said, fmt.Sprintf("module.m%d.var.v", i))
			if blamed != c.refused {
				t.Errorf("%s, given %s: %s does not agree:\n%s", c.variable, c.value, tf.Program, said)
			}
		}
	})
}

func TestUpdateReportsWhatIsDeprecated(t *testing.T) {
	dir := files{
		"m/main.tf": "variable \"old\" {\ndefault = 1\ndeprecated = \"Use new.\"\n}\nvariable \"unset\" {\ndefault = 1\ndeprecated = \"Gone soon.\"\n}\n" +
			"output \"id\" {\nvalue = 1\ndeprecated = \"Use arn.\"\n}\n",
		"main.tf": "module \"m\" {\nsource = \"./m\"\nold = 2\n}\noutput \"id\" { value = module.m.id }\n",
	}.write(t)
	_, findings := update(t, dir+"/main.tf", hclgen.UpdateOptions{})
	wantText(t, findings, "main.tf:3 old is deprecated: Use new., main.tf:5 id is deprecated: Use arn.")
}
