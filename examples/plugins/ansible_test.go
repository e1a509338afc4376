package plugins_test

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestFromAnsibleOverSSH(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	lab.UseCollection()
	lab.UseSSHD(lab.SSHD())
	lab.Copy("examples/plugins/testdata/play.yml", "play.yml")
	lab.Write("app.ini", original)
	lab.Write("foreign/ensure-kind-ini_darwin_arm64", "\xcf\xfa\xed\xfe\x0c\x00\x00\x01")
	if err := os.Chmod(lab.Write("open/ensure-kind-ini", "\xcf\xfa\xed\xfe\x0c\x00\x00\x01"), 0o777); err != nil {
		t.Fatal(err)
	}
	out := lab.Run("ansible-playbook", "-i", "target,", "-e", "work="+lab.Dir, "-e", "plugins="+pluginDir(t), "play.yml")
	wantOutput(t, out, 0, "app.ini could not be checked", "was not delivered: no plugin folder is set", "were not delivered: there is no ensure-kind-ini_")
	wantFile(lab, "app.ini", edited)
}

func TestTheExampleConvergesOnTheOldestAnsible(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	lab.UseCollection()
	lab.Setenv("ENSURE_PLUGIN_PATH", pluginDir(t))
	lab.Copy("examples/ansible/custom.yml", "custom.yml")
	out := lab.Run(testlab.Ansible(t, testlab.Cores[0], "ansible-playbook"), "-i", "target,", "-c", "local", "custom.yml", "custom.yml")
	wantOutput(t, out, 0, "ok=4 changed=2")
	wantFile(lab, lab.Home+"/ensure-example/php.ini", "[PHP]\nmemory_limit = 256M\n")
	wantFile(lab, lab.Home+"/ensure-example/my.cnf", "[mysqld]\nmax_connections = 500\nskip-name-resolve\n")
}

func TestAnsibleDocShowsEveryOptionAndTheExample(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	lab.UseCollection()
	var pages map[string]struct {
		Doc      struct{ Options map[string]any }
		Examples string
	}
	if err := json.Unmarshal([]byte(lab.MustRun("ansible-doc", "--json", "ensure.core.custom").Stdout), &pages); err != nil {
		t.Fatal(err)
	}
	page, want := pages["ensure.core.custom"], []string{"kind"}
	for _, o := range slices.Concat(new(kind.Custom).Options(), new(engine.Config).Options()) {
		want = append(want, o.Name)
	}
	slices.Sort(want)
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(page.Doc.Options))); diff != "" {
		t.Errorf("options (-code +page):\n%s", diff)
	}
	example := strings.TrimPrefix(lab.Read(testlab.Root(t)+"/examples/ansible/custom.yml"), "---")
	if diff := cmp.Diff(example, page.Examples); diff != "" {
		t.Errorf("example (-file +page):\n%s", diff)
	}
}
