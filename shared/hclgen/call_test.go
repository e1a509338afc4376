package hclgen_test

import (
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
)

var updateGolden = flag.Bool("update", false, "rewrite the .golden files")

func call(t *testing.T, dir string, opts hclgen.CallOptions) string {
	t.Helper()
	text, err := hclgen.Call(read(t, dir), opts)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestCallMatchesItsGoldenFile(t *testing.T) {
	for name, opts := range map[string]hclgen.CallOptions{
		"everything": {},
		"commented":  {InputOptions: hclgen.InputOptions{CommentDefaults: true, ShortComments: true}, OutputOptions: hclgen.OutputOptions{NoOutputs: true}},
	} {
		got, path := call(t, "testdata/everything", opts), "testdata/"+name+".golden"
		if *updateGolden {
			if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		wantText(t, got, string(want))
	}
}

func TestRequiredOnlyLeavesOutANullDefault(t *testing.T) {
	dir := files{"a.tf": variable("a", "null") + "variable \"b\" {\n  ephemeral = true\n  made_up = 1\n}"}.write(t)
	got := call(t, dir, hclgen.CallOptions{Source: "./m", InputOptions: hclgen.InputOptions{NoDefaults: true}})
	wantText(t, got, "module \"m\" {\n  source = \"./m\"\n\n  // type: any\n  // required, ephemeral\n  b = \"TODO\"\n}\n")
}

func TestAliasesArePassedWithANote(t *testing.T) {
	wantText(t, call(t, "testdata/aliases/", hclgen.CallOptions{}), `module "aliases" {
  source = "./testdata/aliases"

  // The caller defines these provider configurations.
  providers = {
    ensure.peer = ensure.peer
  }
}
`)
}

func TestTheNameComesFromTheSource(t *testing.T) {
	for source, want := range map[string]string{
		"./modules/net/":                        "net",
		"../1st.try":                            "_1st_try",
		"./":                                    "hclgen",
		"acme/vpc/aws":                          "vpc",
		"registry.example/acme/vpc/aws":         "vpc",
		"acme/iam/aws//modules/role":            "role",
		"git::ssh://git.example/net.git?ref=v1": "net",
	} {
		got, err := hclgen.Call(nil, hclgen.CallOptions{Source: source})
		if err != nil || !strings.HasPrefix(got, `module "`+want+`" {`) {
			t.Errorf("%s: got %q, %v; want the name %s", source, got, err, want)
		}
	}
}

func TestCallRefusesWhatTerraformWould(t *testing.T) {
	plain := read(t, files{"a.tf": `provider "aws" { alias = "proxy" }`}.write(t))
	for want, opts := range map[string]hclgen.CallOptions{
		`"a b" cannot label a module`:   {Name: "a b"},
		"a folder starts with ./":       {Source: "modules/net"},
		"needs a registry address":      {Version: "1.0.0"},
		"for_each: Missing expression":  {ForEach: "["},
		"expected one expression":       {ForEach: "{}\nother = 1"},
		"a map or a set of strings":     {ForEach: "3"},
		"left out or commented out, no": {InputOptions: hclgen.InputOptions{NoDefaults: true, CommentDefaults: true}},
	} {
		_, err := hclgen.Call(plain, opts)
		wantError(t, err, want)
	}
	_, err := hclgen.Call(read(t, files{"a.tf": `provider "aws" { region = "x" }`}.write(t)), hclgen.CallOptions{ForEach: "{}"})
	wantError(t, err, "provider blocks of its own")
}

func TestForEachIsGivenAMapOrASet(t *testing.T) {
	for given, want := range map[string]string{
		`["a", "b"] # both`:           `toset(["a", "b"])`,
		`[for s in var.x : s.name]`:   `toset([for s in var.x : s.name])`,
		`{ for s in var.x : s => 1 }`: `{ for s in var.x : s => 1 }`,
		`"${var.x}"`:                  `var.x`,
	} {
		got, err := hclgen.Call(nil, hclgen.CallOptions{Source: "./m", ForEach: given})
		if err != nil || !strings.Contains(got, "for_each = "+want+"\n") {
			t.Errorf("%s: got %q, %v; want %s", given, got, err, want)
		}
	}
}

func TestValuesAreCheckedAgainstTheModule(t *testing.T) {
	m := read(t, files{"a.tf": `
variable "size" { type = number }
variable "name" { nullable = false }
variable "rule" {
  type    = object({ port = number, note = optional(string) })
  default = null
}
`}.write(t))
	options := func(values map[string]any) hclgen.CallOptions {
		return hclgen.CallOptions{Source: "./m", InputOptions: hclgen.InputOptions{Values: values}}
	}
	_, err := hclgen.Call(m, options(map[string]any{"sise": 1, "name": nil, "rule": map[string]any{"port": "s3cret"}}))
	wantError(t, err, `no such variable; did you mean "size"?`, `input "size" is required: expected number`,
		`input "name" cannot be null`, `input "rule": expected object(`)
	if strings.Contains(err.Error(), "s3cret") {
		t.Errorf("the error shows a value: %v", err)
	}

	_, err = hclgen.TFVars(m, hclgen.InputOptions{Values: map[string]any{"rule": map[string]any{"port": 1, "note": []any{}}}})
	wantError(t, err, `attribute "note"`)

	got, err := hclgen.TFVars(m, hclgen.InputOptions{Values: map[string]any{"size": json.Number("2")}})
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, got, "// type: number\n// required\nsize = 2\n")

	_, err = hclgen.TFVars(nil, hclgen.InputOptions{Values: map[string]any{"a b": true}})
	wantError(t, err, `input "a b": a name starts with`)
	_, err = hclgen.Call(nil, options(map[string]any{"source": "./other"}))
	wantError(t, err, "reserves this name")
}
