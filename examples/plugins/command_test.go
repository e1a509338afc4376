package plugins_test

import (
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestFromTheCommandLine(t *testing.T) {
	t.Parallel()
	lab, plugins := testlab.New(t), "--plugin-dir="+pluginDir(t)
	lab.Write("app.ini", original)
	lab.Write("site.yml", "resources:\n  - {kind: ini, path: app.ini, section: db, key: port, value: 5432}\n")

	wantOutput(t, lab.Run("ensure", "apply", "site.yml"), 1, `unknown kind "ini"`, "no plugin folder is set")
	wantOutput(t, lab.Run("ensure", "apply", "site.yml", plugins, "--check", "--diff"), 3, "+port = 5432 ; why")
	wantFile(lab, "app.ini", original)
	wantOutput(t, lab.Run("ensure", "apply", "site.yml", plugins), 0, "unchanged=0 changed=1")
	wantFile(lab, "app.ini", edited)
	wantOutput(t, lab.Run("ensure", "apply", "site.yml", plugins), 0, "unchanged=1 changed=0")
	if state := lab.Read(lab.State); strings.Contains(state, `"5432"`) || !strings.Contains(state, "[db] port") {
		t.Errorf("the state file should hold the key and not the value:\n%s", state)
	}

	lab.MustRun("ensure", "drift", plugins)
	if out := lab.Run("ensure", "drift"); out.Code == 0 || !strings.Contains(out.String(), "ensure-kind-ini") {
		t.Errorf("without its plugin, the claim passes for fine: exit %d\n%s", out.Code, out)
	}
	lab.Write("app.ini", original)
	lab.Setenv("ENSURE_PLUGIN_PATH", pluginDir(t))
	wantOutput(t, lab.Run("ensure", "drift"), 3, "[db] port", "is missing or changed")
}

func TestFromTheModuleAlone(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	lab.Setenv("ENSURE_PLUGIN_PATH", pluginDir(t))
	lab.Write("app.ini", original)
	lab.Write("args", `{"kind": "custom", "custom_kind": "ini", "path": "app.ini", "section": "db", "key": "port", "value": 5432}`)
	wantOutput(t, lab.Run("ensure-module-full", "args"), 0, "[db] port")
	wantFile(lab, "app.ini", edited)
}

func TestOnARemoteHost(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	sshd := lab.SSHD()
	lab.Write("site.yml", "resources: [{kind: ini, path: "+lab.Write("app.ini", original)+", section: db, key: port, value: 5432}]")
	out := lab.Run("ensure", "apply", "site.yml", "--plugin-dir", pluginDir(t), "--ssh", "target", "--ssh-config", sshd.Config)
	wantOutput(t, out, 0, "unchanged=0 changed=1")
	wantFile(lab, "app.ini", edited)
}
