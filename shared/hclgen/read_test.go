package hclgen_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/hashicorp/hcl/v2"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
)

type files map[string]string

// write makes the files in a new folder, and returns it.
func (f files) write(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range f {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func read(t *testing.T, dir string) *hclgen.Module {
	t.Helper()
	m, err := hclgen.ReadModule(dir, "")
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error should say %q, but is: %v", part, err)
		}
	}
}

func defaults(m *hclgen.Module) string {
	var pairs []string
	for _, v := range m.Variables {
		pairs = append(pairs, v.Name+"="+v.Default)
	}
	return strings.Join(pairs, " ")
}

func variable(name, value string) string {
	return fmt.Sprintf("variable %q {\n  default = %s\n}\n", name, value)
}

func TestWhichFilesCount(t *testing.T) {
	both := files{
		"a.tf": variable("a", "1"), "a.tofu": variable("a", "2"),
		"b.tf.json": `{"variable": {"b": {"default": 1}}}`, "b.tofu.json": `{"variable": {"b": {"default": 2}}}`,
		"c.tf": variable("c", "1"), "c.tofu.json": `{"variable": {"d": {"default": 2}}}`,
		".hidden.tf": "!", "a.tf~": "!", "#a.tf#": "!", "sub/a.tf": "!", "folder.tf/a.tf": "!", "a.tfvars": "!",
	}
	for _, c := range []struct {
		files    files
		dialect  hclgen.Dialect
		want     string
		warnings int
	}{
		{both, hclgen.Terraform, "a=1 b=1 c=1", 0},
		{both, hclgen.OpenTofu, "a=2 b=2 c=1 d=2", 0},
		{both, "", "a=1 b=1 c=1", 1},
		{files{"a.tofu": variable("a", "2")}, "", "a=2", 0},
		{files{"z.tf": variable("a", "1"), "b_override.tf": variable("a", "2"), "override.tf.json": `{"variable": {"a": {"default": 3}}}`}, "", "a=3", 0},
		{files{"z.tf": variable("a", "1"), "myoverride.tf": variable("b", "2")}, "", "b=2 a=1", 0},
	} {
		m, err := hclgen.ReadModule(c.files.write(t), c.dialect)
		if err != nil {
			t.Fatal(err)
		}
		if got := defaults(m); got != c.want || len(m.Warnings) != c.warnings {
			t.Errorf("dialect %q: got %s and %q, want %s and %d warnings", c.dialect, got, m.Warnings, c.want, c.warnings)
		}
	}
}

func TestReadsEveryKindOfDeclaration(t *testing.T) {
	m := read(t, files{"main.tf": `
terraform {
  required_providers {
    random = "~> 3.0"
    aws    = { source = "hashicorp/aws", version = ">= 5", configuration_aliases = [aws.peer] }
  }
}
variable "token" {
  type      = "string"
  ephemeral = true
  nullable  = "false"
  made_up   = function(of.something)
  future {}
}
output "id" {
  type  = string
  value = aws_vpc.main.id
}
resource "aws_vpc" "main" {}
data "aws_region" "here" {}
ephemeral "random_password" "db" {}
module "net" {
  source  = "acme/net/aws"
  version = var.release
}
invention "x" "y" "z" {}
`}.write(t))
	want := &hclgen.Module{
		Dir:       m.Dir,
		Variables: []hclgen.Variable{{Name: "token", Type: "string", Required: true, Ephemeral: true}},
		Outputs:   []hclgen.Output{{Name: "id"}},
		Resources: []hclgen.Resource{
			{Address: "aws_vpc.main", Mode: "managed", Type: "aws_vpc", Name: "main"},
			{Address: "data.aws_region.here", Mode: "data", Type: "aws_region", Name: "here"},
			{Address: "ephemeral.random_password.db", Mode: "ephemeral", Type: "random_password", Name: "db"},
		},
		Calls: []hclgen.ModuleCall{{Name: "net", Source: "acme/net/aws", Version: "var.release"}},
		Providers: []hclgen.Provider{
			{Name: "aws", Source: "hashicorp/aws", Version: ">= 5", Aliases: []string{"aws.peer"}},
			{Name: "random", Version: "~> 3.0", Aliases: []string{}},
		},
	}
	if diff := cmp.Diff(want, m, cmpopts.IgnoreUnexported(hclgen.Module{}, hclgen.Variable{})); diff != "" {
		t.Error(diff)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const native = "variable \"a\" {\n  description = <<-E\n    x\n    y\n  E\n  type = object({\n    k = string\n  })\n  default = {\n    k = 1\n  }\n}\n"
	const json = "{\"variable\": {\"b\": {\"default\": 1}}}\n"
	call := func(save func(string) string) string {
		text, err := hclgen.Call(read(t, files{"a.tf": save(native), "b.tf.json": save(json)}.write(t)), hclgen.CallOptions{Source: "./m"})
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	clean := call(strings.Clone)
	wantText(t, call(func(s string) string { return "\ufeff" + s }), clean)
	wantText(t, call(strings.NewReplacer("\n", "\r\n").Replace), clean)
	wantText(t, call(strings.TrimSpace), clean)
}

func TestAHeredocDefaultKeepsItsCarriageReturns(t *testing.T) {
	m := read(t, files{"a.tf": "variable \"a\" {\r\n  default = <<E\r\nx\r\nE\r\n}\r\n"}.write(t))
	wantText(t, m.Variables[0].Default, `"x\r\n"`)
}

func TestFaultsNameTheirCause(t *testing.T) {
	for name, c := range map[string]struct {
		files files
		want  []string
	}{
		"syntax":         {files{"a.tf": "\nvariable \"a\" {\n  type = = 1\n}\n"}, []string{"Invalid expression", "a.tf line 3", "   3:   type = = 1"}},
		"JSON syntax":    {files{"a.tf.json": "{\n\"variable\": }"}, []string{"a.tf.json line 2"}},
		"no label":       {files{"a.tf": "variable {}"}, []string{"Missing name for variable", "1: variable {}"}},
		"bad label":      {files{"a.tf": `variable "a b" {}`}, []string{"Invalid variable name"}},
		"reserved label": {files{"a.tf": `variable "source" {}`}, []string{`"source" is reserved`}},
		"duplicate":      {files{"a.tf": `output "a" {}`, "b.tf": `output "a" {}`}, []string{"Duplicate output", "b.tf line 1", "a.tf:1"}},
		"lone override":  {files{"override.tf": `variable "a" {}`}, []string{`there is no variable "a"`}},
		"wrong type":     {files{"a.tf": `variable "a" { sensitive = [] }`}, []string{`Expected a bool for "sensitive"`}},
		"reference":      {files{"a.tf": `variable "a" { default = [var.b] }`}, []string{"Variables not allowed", "a.tf line 1"}},
		"bad alias":      {files{"a.tf": "terraform {\nrequired_providers {\na = { configuration_aliases = [b.c] }\n}\n}"}, []string{"such as a.peer"}},
		"no files":       {files{"README.md": ""}, []string{"is not a module"}},
		"nested strings": {files{"a.tf": "x = " + strings.Repeat(`"${`, 10_000)}, []string{"nested more than 500 deep"}},
		"UTF-16":         {files{"a.tf": "\xff\xfev\x00"}, []string{"a.tf is encoded as UTF-16"}},
		"nesting":        {files{"a.tf": "\nx = " + strings.Repeat("[", 10_000)}, []string{"a.tf:2: brackets are nested more than 500 deep"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := hclgen.ReadModule(c.files.write(t), "")
			wantError(t, err, c.want...)
		})
	}
	_, err := hclgen.ReadModule(files{"a.tf": "!"}.write(t), "")
	if !errors.As(err, new(hcl.Diagnostics)) {
		t.Errorf("%v should wrap its diagnostics", err)
	}
	_, err = hclgen.ReadModule("acme/vpc/aws", "")
	wantError(t, err, "run `terraform init`")
}

func TestALongFileReadsLikeAShortOne(t *testing.T) {
	padding := "# " + strings.Repeat("(", 5000) + "\n"
	for name, text := range map[string]string{
		"cut between blocks": padding + variable("a", "1") + "\n" + variable("b", "2"),
		"cut in a heredoc":   "locals {\n  x = <<E\n" + padding + "}\n\n" + variable("c", "3") + "E\n}\n" + variable("a", "1") + variable("b", "2"),
		"cut in a comment":   variable("a", "1") + "/*" + padding + "}\n\n" + variable("c", "3") + "*/\n" + variable("b", "2"),
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			t.Run(name, func(t *testing.T) {
				text := strings.ReplaceAll(text, "\n", newline)
				wantText(t, defaults(read(t, files{"a.tf": text}.write(t))), "a=1 b=2")
				_, err := hclgen.ReadModule(files{"a.tf": text + `variable "b" {}`}.write(t), "")
				wantError(t, err, fmt.Sprintf(`%d: variable "b" {}`, strings.Count(text, "\n")+1))
			})
		}
	}
}

func TestTracingEndsInCycles(t *testing.T) {
	m := read(t, files{"a.tf": `
locals {
  a = local.b
  b = local.a
}
module "self" { source = "./" }
output "o" { value = [local.a, module.self.o] }
`}.write(t))
	if m.Outputs[0].Sensitive {
		t.Error("nothing here is sensitive")
	}
}

func FuzzReadThenCall(f *testing.F) {
	for _, name := range []string{"everything/variables.tf", "everything/outputs.tf", "aliases/main.tf"} {
		text, err := os.ReadFile("testdata/" + name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := hclgen.ReadModule(files{"a.tf": text}.write(t), "")
		if err != nil {
			return
		}
		if call, err := hclgen.Call(m, hclgen.CallOptions{}); err == nil {
			read(t, files{"main.tf": call}.write(t))
		}
	})
}
