package yamlcmd

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

func TestScripts(t *testing.T) { testlab.RunScripts(t, "testdata", "ensure") }

func TestEveryCheckHasATitle(t *testing.T) {
	for _, check := range yaml11.Checks() {
		if checkTitles[check] == "" {
			t.Errorf("%s has no title", check)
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
