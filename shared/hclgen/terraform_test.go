package hclgen_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// wantValid has the real tool judge the lab's configuration.
func wantValid(t *testing.T, tf *testlab.Terraform) {
	t.Helper()
	tf.MustRun(tf.Program, "fmt", "-check", "-diff")
	tf.MustRun(tf.Program, "init")
	if out := tf.MustRun(tf.Program, "validate"); strings.Contains(out.String(), "Warning") {
		t.Errorf("validate warns:\n%s", out)
	}
}

func TestCallsAreFormattedAndValid(t *testing.T) {
	testlab.EachTerraform(t, func(t *testing.T, tf *testlab.Terraform) {
		tf.Copy("shared/hclgen/testdata/everything", "everything")
		tf.Copy("shared/hclgen/testdata/aliases", "aliases")
		tf.WriteLargeModule("large", 250, 25)
		tf.Write("saved/a.tf", "\ufeffvariable \"a\" {\r\n  default = <<E\r\nx\r\nE\r\n}\r\n")
		tf.Write("twins/a.tf", `variable "terraform_only" {}`)
		tf.Write("twins/a.tofu", `variable "tofu_only" {}`)
		dialect := map[string]hclgen.Dialect{"terraform": hclgen.Terraform, "tofu": hclgen.OpenTofu}[tf.Program]

		for name, opts := range map[string]hclgen.CallOptions{
			"plain":     {Source: "./everything"},
			"minimum":   {Source: "./everything", InputOptions: hclgen.InputOptions{NoDefaults: true}},
			"commented": {Source: "./everything", InputOptions: hclgen.InputOptions{CommentDefaults: true, ShortComments: true}},
			"each":      {Source: "./everything", ForEach: `"${toset(["a","b"])}"`},
			"aliases":   {Source: "./aliases", ProviderBlocks: true},
			"large":     {Source: "./large"},
			"saved":     {Source: "./saved"},
			"twins":     {Source: "./twins"},
		} {
			m, err := hclgen.ReadModule(tf.Path(opts.Source), dialect)
			if err != nil {
				t.Fatal(err)
			}
			opts.Name = name
			text, err := hclgen.Call(m, opts)
			if err != nil {
				t.Fatal(err)
			}
			tf.Write(name+".tf", text)
		}
		child := hclgen.CallOptions{Source: "../everything", OutputOptions: hclgen.OutputOptions{Child: true}}
		tf.Write("wrapper/main.tf", call(t, tf.Path("everything"), child))
		tf.MustRun(tf.Program, "fmt", "-check", "-diff", "wrapper")

		tf.Write("stale.tf", "module \"stale\" { source = \"./everything\" }\n\nmodule \"wrapper\" { source = \"./wrapper\" }")
		after, _ := update(t, tf.Path("stale.tf"), hclgen.UpdateOptions{})
		tf.Write("stale.tf", after)
		wantValid(t, tf)
	})
}

func TestWrittenDefaultsEqualTheModulesOwn(t *testing.T) {
	testlab.EachTerraform(t, func(t *testing.T, tf *testlab.Terraform) {
		tf.Copy("shared/hclgen/testdata/everything", "m")
		tf.Write("written.tf", call(t, tf.Path("m"), hclgen.CallOptions{Name: "written", Source: "./m"}))
		tf.Write("unset.tf", call(t, tf.Path("m"), hclgen.CallOptions{Name: "unset", Source: "./m", InputOptions: hclgen.InputOptions{NoDefaults: true}}))
		tf.Write("same.tf", `output "same" { value = jsonencode(module.written.defaults) == jsonencode(module.unset.defaults) }`)
		tf.MustRun(tf.Program, "get")
		tf.Apply()
		wantText(t, tf.MustRun(tf.Program, "output", "same").Stdout, "true\n")
	})
}

func TestTFVarsAreFormattedAndAccepted(t *testing.T) {
	testlab.EachTerraform(t, func(t *testing.T, tf *testlab.Terraform) {
		tf.Copy("shared/hclgen/testdata/everything/variables.tf", "variables.tf")
		text, err := hclgen.TFVars(read(t, tf.Dir), hclgen.InputOptions{})
		if err != nil {
			t.Fatal(err)
		}
		// Terraform refuses a deprecated variable in a root module.
		tf.Write("variables.tf", strings.Replace(tf.Read("variables.tf"), `deprecated = "use b"`, "", 1))
		tf.MustRun(tf.Program, "fmt", "-check", "-diff", tf.Write("terraform.tfvars", text))
		tf.WantNoChanges()
	})
}

func TestManifestsAreFormattedAndValid(t *testing.T) {
	testlab.EachTerraform(t, func(t *testing.T, tf *testlab.Terraform) {
		objects := parseManifest(t, awkwardManifest)
		mixed, _, errMixed := hclgen.Manifest(objects, hclgen.ManifestOptions{Name: "1.mixed", ProviderBlocks: true})
		native, _, errNative := hclgen.Manifest(objects[:1], hclgen.ManifestOptions{Name: "native", Namespace: "team", Import: true})
		peer, _, errPeer := hclgen.KubernetesManifests(objects[:1], hclgen.ManifestOptions{Import: true, ProviderBlocks: true})
		if err := errors.Join(errMixed, errNative, errPeer); err != nil {
			t.Fatal(err)
		}
		tf.Write("main.tf", mixed+"\n"+native)
		wantValid(t, tf)
		tf.MustRun(tf.Program, "fmt", "-check", "-diff", tf.Write("peer/main.tf", peer))
	})
}
