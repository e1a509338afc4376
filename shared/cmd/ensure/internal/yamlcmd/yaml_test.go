package yamlcmd

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

func TestScripts(t *testing.T) { testlab.RunScripts(t, "testdata", "ensure") }

func TestEveryCheckHasATitleAndHelp(t *testing.T) {
	for _, check := range yaml11.Checks() {
		if r := rules[check]; r.title == "" || r.help == "" || r.level == "" {
			t.Errorf("%s has the rule %+v", check, r)
		}
	}
}

func TestToJSONPrintsWhatAnsibleInventoryPrints(t *testing.T) {
	lab := testlab.New(t)
	lab.Write("hosts.ini", "web\n")
	lab.Write("host_vars/web.yml", `base: &base {mode: 0644, port: 22:22}
site: {port: 80, <<: *base, on: 1.10}
since: 2001-12-14 21:59:43.10 -5
urls: [http://x/a?b=c]
raw: !unsafe ["{{ x }}", 1]
secret: !vault |
  $ANSIBLE_VAULT;1.1;AES256
  3030
`)
	var ours any
	var theirs struct {
		Meta struct{ Hostvars map[string]any } `json:"_meta"`
	}
	if err := json.Unmarshal([]byte(lab.MustRun("ensure", "yaml", "to-json", "--dialect", "ansible", "host_vars/web.yml").Stdout), &ours); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(lab.MustRun("ansible-inventory", "-i", "hosts.ini", "--list").Stdout), &theirs); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(theirs.Meta.Hostvars["web"], ours); diff != "" {
		t.Error(diff)
	}
}

func TestFixRepairsModesAndKeepsThoseThatWork(t *testing.T) {
	lab := testlab.New(t)
	lab.Write("play.yml", `- hosts: localhost
  connection: local
  gather_facts: no
  vars: {secret_mode: 0440}
  tasks:
    - file: {path: works, state: touch, mode: 0640}
    - file: {path: broken, state: touch, mode: 644}
    - assert: {that: secret_mode == 288}
`)
	lab.MustRun("ensure", "yaml", "lint", "--fix", "--fail-on", "warning", "play.yml")
	lab.MustRun("ansible-playbook", "play.yml")
	for name, want := range map[string]os.FileMode{"works": 0o640, "broken": 0o644} {
		if info, err := os.Stat(lab.Path(name)); err != nil || info.Mode() != want {
			t.Errorf("%s: got %v, %v; want the mode %v", name, info, err, want)
		}
	}
}
