package plugins_test

import (
	"os"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

const claimed = "[db]\nport = 5432\n"

// claimedByAnother returns a lab in whose app.ini the manager "other" claims the port.
func claimedByAnother(t *testing.T) *testlab.Lab {
	t.Parallel()
	lab := testlab.New(t)
	lab.Write("other.yml", "resources: [{kind: ini, path: app.ini, section: db, key: port, value: 5432, manager: other}]")
	lab.MustRun("ensure", "apply", "other.yml", "--plugin-dir", pluginDir(t))
	return lab
}

func TestAnEditWithoutThePluginOfAnothersClaimIsRefused(t *testing.T) {
	lab := claimedByAnother(t)
	if err := os.Chmod(lab.Write("broken/ensure-kind-ini", "#!/bin/sh\nexit 9\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	path, sshd, state := lab.Path("app.ini"), lab.SSHD(), lab.Read(lab.State)
	for why, args := range map[string][]string{
		"no plugin folder is set": {"line", path, "port = 1"},
		"exit status 9":           {"line", path, "port = 1", "--plugin-dir=broken"},
		"--key '[db] port'":       {"line", path, "--key=port", "--absent", "--check"},
		"takeover":                {"line", path, "port = 1", "--ssh=target", "--ssh-config", sshd.Config},
	} {
		wantOutput(t, lab.Run("ensure", args...), 1, `other claims the ini "[db] port"`, "needs ensure-kind-ini", why)
	}
	wantFile(lab, "app.ini", claimed)
	wantFile(lab, lab.State, state)

	wantOutput(t, lab.Run("ensure", "line", path, "port = 5432"), 0, "unchanged")
	lab.MustRun("ensure", "mode", path, "0600")
	lab.MustRun("ensure", "line", path, "user = app", "--plugin-dir", pluginDir(t))
	wantOutput(t, lab.Run("ensure", "line", path, "name = own", "--manager=other"), 0, "cannot tell")
	wantOutput(t, lab.Run("ensure", "line", path, "port = 1", "--takeover"), 0, "cannot tell")
	wantFile(lab, "app.ini", "[db]\nport = 1\nuser = app\nname = own\n")
	wantOutput(t, lab.Run("ensure", "drift", "--plugin-dir", pluginDir(t)), 3, "[db] port")

	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	lab.MustRun("ensure", "line", path, "user = app")
}

func TestAnEditThatThePluginCannotReadBreaksItsClaim(t *testing.T) {
	lab := claimedByAnother(t)
	lab.Setenv("ENSURE_PLUGIN_PATH", pluginDir(t))
	lab.Write("site.yml", `resources: [{kind: block, path: app.ini, name: note, content: "; \0"}]`)
	wantOutput(t, lab.Run("ensure", "apply", "site.yml"), 1, "which this change would break")
	wantFile(lab, "app.ini", claimed)

	// A file that it could not read before may still be edited, and so repaired.
	lab.Write("app.ini", claimed+"; \x00\n")
	wantOutput(t, lab.Run("ensure", "line", "app.ini", "user = app"), 0, "cannot tell", "NUL bytes")
}

func TestAnsibleDeliversThePluginOfAnothersClaim(t *testing.T) {
	lab := claimedByAnother(t)
	lab.UseCollection()
	lab.Copy("examples/plugins/testdata/sharing.yml", "play.yml")
	out := lab.Run("ansible-playbook", "-i", "target,", "-c", "local", "-e", "work="+lab.Dir, "-e", "plugins="+pluginDir(t), "play.yml")
	wantOutput(t, out, 0, "ini was not delivered: no plugin folder is set")
	wantFile(lab, "app.ini", claimed+"user = app\n")
}
