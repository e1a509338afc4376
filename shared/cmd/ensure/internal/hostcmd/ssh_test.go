package hostcmd_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestCommandsOverSSH(t *testing.T) {
	lab := testlab.New(t)
	server := lab.SSHD()
	lab.Setenv("ENSURE_PLUGIN_PATH", filepath.Dir(testlab.Built(t, "plugins/ensure-kind-ini")))
	ssh := []string{"--ssh", "target", "--ssh-config", server.Config}
	run := func(code int, words string, args ...string) {
		t.Helper()
		if out := lab.Run("ensure", args...); out.Code != code || !strings.Contains(out.String(), words) {
			t.Fatalf("%v: want exit %d and %q, got exit %d:\n%s", args, code, words, out.Code, out)
		}
	}
	lab.Write("local.txt", "from here\n")
	lab.Write("site.yml", "resources:\n- {kind: file, path: ~/copy, source: local.txt}\n- {kind: ini, path: ~/app.ini, section: s, key: k, value: v}\n")

	run(0, "unchanged=0 changed=2", append([]string{"apply", "site.yml"}, ssh...)...)
	if got := lab.Read(server.Home + "/copy"); got != "from here\n" || server.Connections() != 1 {
		t.Errorf("the target has %q after %d connections", got, server.Connections())
	}
	run(0, "drifted=0", append([]string{"drift"}, ssh...)...)
	lab.Write(server.Home+"/copy", "edited")
	run(3, "/copy: content changed", append([]string{"drift"}, ssh...)...)

	child := append([]string{testlab.Built(t, "ensure"), "dir", "~/d"}, ssh...)
	run(0, "changed", slices.Concat([]string{"lock", "run"}, ssh, []string{"--"}, child)...)
	run(2, "is held by env", slices.Concat([]string{"lock", "run"}, ssh, []string{"--", "env", "-u", "ENSURE_LOCK_ID"}, child)...)
	run(0, "unlocked", append([]string{"lock", "status"}, ssh...)...)

	silent := lab.Write("silent", "ProxyCommand false\n")
	run(1, "trying again for up to", "dir", "d", "--ssh", "target", "--ssh-config", silent, "--ssh-timeout", "2s")

	run(1, "--ssh", "dir", "d", "--ssh", "")
	run(1, "need --ssh", "dir", "d", "--ssh-sudo")
	if lab.Exists("d") {
		t.Error("a bad --ssh fell back to this machine")
	}
}
