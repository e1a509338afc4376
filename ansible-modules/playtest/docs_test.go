package playtest

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/hosttask"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

var hostModules = slices.Sorted(maps.Keys(hosttask.Tasks()))

func TestAnsibleDocListsAndShowsEachModule(t *testing.T) {
	eachCore(t, func(t *testing.T, c *controller) {
		program := filepath.Join(filepath.Dir(c.argv[0]), "ansible-doc")
		var names []string
		list := c.MustRun(program, "--list", "ensure.core")
		for _, module := range hostModules {
			names = append(names, "ensure.core."+module)
			if !strings.Contains(list.Stdout, "ensure.core."+module+" ") || list.Stderr != "" {
				t.Errorf("%s is not listed cleanly:\n%s", module, list)
			}
		}
		if text := c.MustRun(program, names...); strings.Count(text.Stdout, "EXAMPLES:") != len(names) || text.Stderr != "" {
			t.Errorf("not every page is shown cleanly:\n%s", text)
		}

		var pages map[string]struct {
			Doc struct{ Options map[string]any }
		}
		c.must(json.Unmarshal([]byte(c.MustRun(program, append(names, "--json")...).Stdout), &pages))
		for _, module := range hostModules {
			var want []string
			for _, o := range hosttask.Options(module) {
				want = append(want, o.Name)
			}
			slices.Sort(want)
			if diff := cmp.Diff(want, slices.Sorted(maps.Keys(pages["ensure.core."+module].Doc.Options))); diff != "" {
				t.Errorf("%s (-code +ansible-doc):\n%s", module, diff)
			}
		}
	})
}

func TestExamplesRunAndConverge(t *testing.T) {
	c := newController(t)
	c.Copy("examples/ansible", "examples")
	var site string
	for _, module := range slices.Concat(hostModules, []string{"template"}) {
		if module != "service" { // which needs systemd, and is run by that kind's tests
			site += fmt.Sprintf("- import_playbook: examples/%s.yml\n", module)
		}
	}
	c.Write("site.yml", site)

	c.playbook("site.yml", "--check")
	c.wantNone(c.Home + "/ensure-example")
	c.playbook("site.yml")
	c.wantFile(c.Home+"/ensure-example/sshd_config", "Port 2222\nPermitRootLogin no\n")
	c.wantFile(c.Home+"/ensure-example/www/css/site.css", c.Read("examples/files/site/css/site.css"))
	c.wantFile(c.Home+"/ensure-example/rendered.conf", "# target\nlisten 80\nlisten 443\n")
	c.playbook("site.yml").wantAll("ok")
}

func TestExamplesPassAnsibleLint(t *testing.T) {
	c := newController(t)
	c.Copy(".ansible-lint", ".ansible-lint")
	playbooks, err := filepath.Glob(filepath.Join(testlab.Root(t), "examples/ansible/*.yml"))
	c.must(err)
	// The linter starts Ansible once for each file, so they are joined.
	site := "---"
	for _, playbook := range playbooks {
		site += "\n" + strings.TrimPrefix(c.Read(playbook), "---\n")
	}
	c.MustRun("ansible-lint", "--strict", c.Write("site.yml", site))
}

func TestTheCollectionBuildsAndInstallsWithGalaxy(t *testing.T) {
	c := newController(t)
	binary := testlab.Built(t, "ensure-module")
	name, _, _ := strings.Cut(strings.TrimPrefix(cachedName(c), "ensure-module"), "-")
	c.MustRun(filepath.Join(testlab.Root(t), "ansible-modules/assemble"), "1.2.3", c.Path("core"), c.Write("ensure-module"+name, c.Read(binary)))
	c.Setenv("ANSIBLE_COLLECTIONS_PATH", c.Path("installed"))
	c.MustRun("sh", "-c", "cd core && ansible-lint --offline --strict --profile production") // as Galaxy's import does
	c.MustRun("ansible-galaxy", "collection", "build", "core")
	c.MustRun("ansible-galaxy", "collection", "install", "--offline", "ensure-core-1.2.3.tar.gz")
	c.play("\n- {name: task, ensure.core.dir: {path: d}}").want("task", "changed")
}
