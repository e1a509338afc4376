package hclgen_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
)

const (
	updatedModule = `
variable "size" { type = number }
variable "zone" { default = "a" }
output "id" { value = 1 }
output "old" {
  value      = 1
  deprecated = "use id"
}
`
	newInput  = "  // type: number\n  // required\n  size = 0 // TODO\n"
	newOutput = "output \"m_id\" {\n  value = module.m.id\n}\n"
	current   = "module \"m\" {\n  source = \"./m\"\n  size   = 1\n}\n"
)

func update(t *testing.T, path string, opts hclgen.UpdateOptions) (after, findings string) {
	t.Helper()
	result, err := hclgen.Update(path, opts)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, f := range result.Findings {
		if f.Added {
			lines = append(lines, "+"+f.Name)
		} else {
			lines = append(lines, fmt.Sprintf("%s:%d %s %s", filepath.Base(f.File), f.Line, f.Name, f.Problem))
		}
	}
	return string(result.After), strings.Join(lines, ", ")
}

func TestUpdate(t *testing.T) {
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for name, c := range map[string]struct {
		before, after, findings string // after is empty when the file must not change
		others                  files
	}{
		"keeps odd layout and comments": {
			before:   "# mine\nmodule   m {\n\tsource=\"./m\" # here\n zone  =  <<E\n}\nE\n  /* end */\n}\n\n\n",
			after:    "# mine\nmodule   m {\n\tsource=\"./m\" # here\n zone  =  <<E\n}\nE\n  /* end */\n\n" + newInput + "}\n\n\n" + newOutput,
			findings: "+size, +id",
		},
		"opens a one-line block with no final newline": {
			before:   `module "m" { source = "./m" } # note`,
			after:    "module \"m\" {\n  source = \"./m\"\n\n" + newInput + "} # note\n\n" + newOutput,
			findings: "+size, +id",
		},
		"keeps a BOM and CRLF": {
			before:   crlf("\ufeffmodule \"m\" {\n  source = \"./m\"\n}\n"),
			after:    crlf("\ufeffmodule \"m\" {\n  source = \"./m\"\n\n" + newInput + "}\n\n" + newOutput),
			findings: "+size, +id",
		},
		"follows count": {
			before:   "module \"m\" {\n  source = \"./m\"\n  count = 2\n  size = 1\n}\n",
			after:    "module \"m\" {\n  source = \"./m\"\n  count = 2\n  size = 1\n}\n\noutput \"m_id\" {\n  value = module.m[*].id\n}\n",
			findings: "+id",
		},
		"reports a gone input": {
			before:   "module \"m\" {\n  source = \"./m\"\n  size = 1\n  zones = 1\n}\n" + newOutput,
			findings: `main.tf:4 zones is gone from the module; did you mean "zone"?`,
		},
		"reports a gone output": {
			before: current + newOutput, others: files{"out.tf": `output "x" { value = [for m in module.m : m.arn] }`},
			findings: "out.tf:1 arn is gone from the module",
		},
		"reports an output that became sensitive": {
			before: current + newOutput + `output "y" { value = nonsensitive(module.m.id) }`, others: files{"m/override.tf": `output "id" { sensitive = true }`},
			findings: "main.tf:6 id is sensitive, so output m_id needs sensitive = true",
		},
		"reports an output that became ephemeral": {
			before: current + newOutput, others: files{"m/override.tf": `output "id" { ephemeral = true }`},
			findings: "main.tf:6 id is ephemeral, which output m_id cannot pass on",
		},
		"reports a missing alias": {
			before:   "module \"m\" {\n  source = \"./m\"\n  size = 1\n  providers = { aws.a = aws }\n}\n" + newOutput,
			others:   files{"m/p.tf": "terraform {\nrequired_providers {\naws = { configuration_aliases = [aws.a, aws.b] }\n}\n}"},
			findings: "main.tf:4 aws.b is missing from providers",
		},
		"adds providers": {
			before: current + newOutput,
			others: files{"m/p.tf": "terraform {\nrequired_providers {\naws = { configuration_aliases = [aws.a] }\n}\n}"},
			after: strings.TrimSuffix(current, "}\n") +
				"\n  // The caller defines these provider configurations.\n  providers = {\n    aws.a = aws.a\n  }\n}\n" + newOutput,
			findings: "+aws.a",
		},
		"sees a renamed output in another file": {before: current, others: files{"outputs.tf": `output "mine" { value = module.m.id }`}},
		"sees the whole module passed on":       {before: current + `output "all" { value = module.m }`},
		"respects a commented-out output":       {before: current + "# output \"m_id\" {\n# }\n"},
		"sees an input in an override file":     {before: `module "m" { source = "./m" }` + "\n" + newOutput, others: files{"override.tf": `module "m" { size = 1 }`}},
		"finds a module that init downloaded": {
			before:   "module \"m\" {\n  source = \"acme/m/aws\"\n}\n" + newOutput,
			others:   files{".terraform/modules/modules.json": `{"Modules": [{"Key": "m", "Dir": "m"}]}`},
			after:    "module \"m\" {\n  source = \"acme/m/aws\"\n\n" + newInput + "}\n" + newOutput,
			findings: "+size",
		},
	} {
		t.Run(name, func(t *testing.T) {
			all := files{"main.tf": c.before, "m/main.tf": updatedModule}
			for name, text := range c.others {
				all[name] = text
			}
			path := filepath.Join(all.write(t), "main.tf")
			after, findings := update(t, path, hclgen.UpdateOptions{})
			if c.after == "" {
				c.after = c.before
			}
			wantText(t, after, c.after)
			wantText(t, findings, c.findings)

			if err := os.WriteFile(path, []byte(after), 0o644); err != nil {
				t.Fatal(err)
			}
			again, _ := update(t, path, hclgen.UpdateOptions{})
			wantText(t, again, after)
		})
	}
}

func TestAFreshCallIsCurrent(t *testing.T) {
	dir, err := filepath.Abs("testdata/everything")
	if err != nil {
		t.Fatal(err)
	}
	for _, opts := range []hclgen.CallOptions{{}, {ForEach: "{}"}} {
		path := filepath.Join(files{"main.tf": call(t, dir, opts)}.write(t), "main.tf")
		_, findings := update(t, path, hclgen.UpdateOptions{})
		wantText(t, findings, "")
	}
}

func TestUpdatePicksCalls(t *testing.T) {
	dir := files{
		"main.tf":   "module \"a\" { source = \"./m\" }\nmodule \"b\" { source = \"./m/\" }\nmodule \"far\" { source = \"acme/far/aws\" }\n",
		"m/main.tf": updatedModule, "other/main.tf": "",
	}.write(t)
	path, noOutputs := filepath.Join(dir, "main.tf"), hclgen.OutputOptions{NoOutputs: true}

	_, findings := update(t, path, hclgen.UpdateOptions{Dir: dir + "/m", OutputOptions: noOutputs})
	wantText(t, findings, "+size, +size")
	_, findings = update(t, path, hclgen.UpdateOptions{Dir: dir + "/m", Name: "far"})
	wantText(t, findings, "+size, +id")

	for want, opts := range map[string]hclgen.UpdateOptions{
		"acme/far/aws has not been downloaded": {},
		`no module "c"; it has: a, b, far`:     {Name: "c"},
		"has no call of":                       {Dir: dir + "/other"},
	} {
		_, err := hclgen.Update(path, opts)
		wantError(t, err, want)
	}
}
