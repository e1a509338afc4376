package hcltask

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/protocol"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

const (
	webTask = `{"path": "infra/web.tf", "source": "./web", "inputs": {"host": "${a}"}}`
	webCall = `module "web" {
  source = "./web"

  // type: string
  // required
  host = "$${a}"
}

output "web_url" {
  value = module.web.url
}
`
)

func newLab(t *testing.T) *testlab.Lab {
	t.Helper()
	lab := testlab.New(t)
	t.Chdir(lab.Dir)
	t.Setenv("ENSURE_STATE", lab.State)
	t.Setenv("LOCK_FILE", "")
	lab.Write("infra/web/main.tf", `
variable "host" { type = string }
variable "key" {
  sensitive = true
  default   = null
}
output "url" { value = var.host }
`)
	return lab
}

func run(t *testing.T, args string, check bool) (protocol.Result, error) {
	t.Helper()
	request := protocol.Request{Kind: "hcl", Check: check, Diff: true}
	decoder := json.NewDecoder(strings.NewReader(args))
	decoder.UseNumber()
	if err := decoder.Decode(&request.Args); err != nil {
		t.Fatal(err)
	}
	return Run(t.Context(), request)
}

func wantChanged(t *testing.T, args string, check, changed bool) protocol.Result {
	t.Helper()
	result, err := run(t, args, check)
	if err != nil || result.Changed != changed {
		t.Fatalf("%s: changed is %v, want %v; error: %v", args, result.Changed, changed, err)
	}
	return result
}

func wantFile(t *testing.T, lab *testlab.Lab, name, want string) {
	t.Helper()
	if diff := cmp.Diff(want, lab.Read(name)); diff != "" {
		t.Error(diff)
	}
}

func TestACallIsCheckedWrittenRepairedAndRemoved(t *testing.T) {
	lab := newLab(t)
	result := wantChanged(t, webTask, true, true)
	if len(result.Diff) != 1 || !strings.Contains(result.Diff[0].Prepared, `+  host = "$${a}"`) || lab.Exists("infra/web.tf") || lab.Exists(lab.State) {
		t.Errorf("a check should show the diff and write nothing: %+v", result)
	}
	wantChanged(t, webTask, false, true)
	wantFile(t, lab, "infra/web.tf", webCall)
	wantChanged(t, webTask, false, false)
	if !strings.Contains(lab.Read(lab.State), `"ansible"`) {
		t.Error("the file should be claimed")
	}

	lab.Write("infra/web.tf", strings.Replace(webCall, "$${a}", "edited", 1))
	wantChanged(t, webTask, false, true)
	wantFile(t, lab, "infra/web.tf", webCall)

	wantChanged(t, `{"path": "infra/web.tf", "state": "absent"}`, false, true)
	wantChanged(t, `{"path": "infra/web.tf", "state": "absent"}`, false, false)
}

func TestValuesNeedNoModule(t *testing.T) {
	lab := newLab(t)
	wantChanged(t, `{"path": "a.tfvars", "inputs": {"n": 12345678901234567890, "for": {"for": [1.50, null]}, "flag": true}}`, false, true)
	wantFile(t, lab, "a.tfvars", "flag = true\nfor = {\n  \"for\" = [1.50, null]\n}\nn = 12345678901234567890\n")
	wantChanged(t, `{"path": "b.tf", "source": "acme/vpc/aws", "module_version": "1.2.0", "inputs": {"a": 1}}`, false, true)
	wantFile(t, lab, "b.tf", "module \"vpc\" {\n  source  = \"acme/vpc/aws\"\n  version = \"1.2.0\"\n\n  a = 1\n}\n")
}

func TestSecretsReachNoResult(t *testing.T) {
	lab := newLab(t)
	for _, args := range []string{
		`{"path": "infra/web.tf", "source": "./web", "inputs": {"host": "a", "key": "hunter2"}}`,
		webTask,
		`{"path": "infra/a.tfvars", "source": "web", "inputs": {"key": "hunter2"}}`,
		`{"path": "infra/a.tfvars", "state": "absent"}`,
	} {
		if shown := fmt.Sprint(wantChanged(t, args, false, true)) + lab.Read(lab.State); strings.Contains(shown, "hunter2") {
			t.Errorf("%s shows the secret: %s", args, shown)
		}
	}
	if info, err := os.Stat("infra/web.tf"); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file should be private: %v, %v", info, err)
	}
}

func TestOtherCodeIsNotLost(t *testing.T) {
	lab := newLab(t)
	for text, want := range map[string]string{
		webCall + `resource "a" "b" {}`: "web.tf:12: resource a.b is not part of one module call",
		webCall + `output "mine" {}`:    "output mine is not part",
		`module "db" {}`:                `holds the call "db", not "web"`,
		`module "web" {`:                "is not valid Terraform code",
	} {
		lab.Write("infra/web.tf", text)
		if _, err := run(t, webTask, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error should say %q, but is: %v", want, err)
		}
		wantFile(t, lab, "infra/web.tf", text)
	}
	wantChanged(t, strings.Replace(webTask, "{", `{"takeover": true, `, 1), false, true)
	wantFile(t, lab, "infra/web.tf", webCall)
}

func TestFaultsWriteNothing(t *testing.T) {
	lab := newLab(t)
	for args, want := range map[string]string{
		`{"path": "infra/a.tf", "source": "./web"}`:                         `input "host" is required`,
		`{"path": "infra/a.tf", "source": "./web", "inputs": {"host": []}}`: `input "host": expected string`,
		`{"path": "infra/a.tf", "source": "./web", "inputs": {"hots": 1}}`:  `did you mean "host"?`,
		`{"path": "infra/a.tf", "source": "./gone"}`:                        "expected the folder of a module",
		`{"path": "infra/a.tf", "source": "web"}`:                           "a folder starts with ./",
		`{"path": "infra/a.tf", "input": {}}`:                               `did you mean "inputs"?`,
		`{"path": "infra/a.tf"}`:                                            `"source": is required`,
		`{"path": "infra/a.tf.json", "source": "./web"}`:                    "must end in .tf",
		`{"path": "infra/a.tfvars"}`:                                        `"inputs": is required`,
		`{"path": "infra/a.tfvars", "name": "x", "inputs": {}}`:             "are for a module call",
		`{"path": "infra/a.tfvars", "inputs": {"a": "e\u0301"}}`:            "normal form C",
	} {
		if _, err := run(t, args, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: the error should say %q, but is: %v", args, want, err)
		}
	}
	if lab.Exists("infra/a.tf") || lab.Exists("infra/a.tfvars") {
		t.Error("a failed task wrote its file")
	}
	if result := wantChanged(t, `{"path": "infra/a.tf", "source": "./gone"}`, true, true); len(result.Warnings) != 1 {
		t.Errorf("a check should warn of a module that is not there yet: %+v", result)
	}
}

func TestTheModulePageNamesEveryOption(t *testing.T) {
	page := testlab.New(t).Read(testlab.Root(t) + "/ansible-modules/collection/plugins/modules/hcl.py")
	var doc struct{ Options map[string]any }
	if err := yaml.Unmarshal([]byte(strings.Split(page, `"""`)[1]), &doc); err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, o := range new(task).options() {
		names = append(names, o.Name)
	}
	slices.Sort(names)
	if diff := cmp.Diff(names, slices.Sorted(maps.Keys(doc.Options))); diff != "" {
		t.Errorf("(-accepted +documented)\n%s", diff)
	}
}

func TestTheExamplePlaybookWritesCodeThatTerraformPlans(t *testing.T) {
	lab := testlab.New(t)
	lab.UseCollection()
	lab.Copy("examples/ansible/hcl.yml", "hcl.yml")
	lab.Copy("examples/data-sources/ensure_module_call/modules", "modules")
	for _, pass := range []struct{ flag, want string }{{"--check", `+  instance_counts = 3`}, {"--diff", "changed=2"}, {"--diff", "changed=0"}} {
		out := lab.MustRun("ansible-playbook", "-i", "localhost,", "-c", "local", "hcl.yml", "--diff", pass.flag)
		if !strings.Contains(out.Stdout, pass.want) {
			t.Fatalf("%s should print %q:\n%s", pass.flag, pass.want, out)
		}
	}
	tf := lab.Terraform("terraform")
	tf.Write("variables.tf", "variable \"tags\" {}\n")
	tf.MustRun("terraform", "fmt", "-check", "-diff")
	tf.MustRun("terraform", "get")
	if out := tf.Plan(); !strings.Contains(out.Stdout, "3 to add") {
		t.Errorf("the plan should have three instances:\n%s", out)
	}
}
