package setting_test

import (
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func wantFile(lab *testlab.Lab, name, want string) {
	lab.T.Helper()
	if got := lab.Read(name); got != want {
		lab.T.Fatalf("%s holds\n%q, want\n%q", name, got, want)
	}
}

func wantOutput(t testing.TB, out testlab.Output, code int, words string) {
	t.Helper()
	if out.Code != code || !strings.Contains(strings.Join(strings.Fields(out.String()), " "), words) {
		t.Fatalf("want exit %d and %q, got exit %d:\n%s", code, words, out.Code, out)
	}
}

func TestScripts(t *testing.T) { testlab.RunScripts(t, "testdata", "ensure") }

func TestTypesSurviveSSH(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	server := lab.SSHD()
	lab.Write(server.Home+"/a.json", `{"z":0}`)
	lab.Write("site.yml", `resources:
- {kind: setting, path: ~/a.json, key: [a.b, c], value: [9007199254740993, 1.50, "1", false, null, {d: ""}]}
- {kind: setting, path: ~/a.json, key: e.f, value: 0}
- {kind: setting, path: ~/a.json, key: g, value: false}
- {kind: setting, path: ~/a.json, key: h, value: []}
- {kind: setting, path: ~/a.json, key: i, value: ""}`)
	ssh := []string{"--ssh=target", "--ssh-config=" + server.Config}
	lab.MustRun("ensure", append([]string{"apply", "site.yml"}, ssh...)...)
	wantFile(lab, server.Home+"/a.json", `{"z":0,"a.b":{"c":[9007199254740993,1.50,"1",false,null,{"d":""}]},"e":{"f":0},"g":false,"h":[],"i":""}`)
	wantOutput(t, lab.Run("ensure", append([]string{"drift"}, ssh...)...), 0, "drifted=0")
}

func TestFromAnsible(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	lab.UseCollection()
	lab.UseSSHD(lab.SSHD())
	lab.Copy("shared/internal/kinds/setting/testdata/play.yml", "play.yml")
	lab.Write("kubelet.yml", "maxPods: 110 # each node\nreadOnlyPort: 10255\n")
	out := lab.Run("ansible-playbook", "-i", "target,", "-e", "work="+lab.Dir, "play.yml", "play.yml")
	wantOutput(t, out, 0, "+maxPods: 1 # each node")
	wantOutput(t, out, 0, "ok=8 changed=4")
	wantFile(lab, "kubelet.yml", "maxPods: 250 # each node\nlabels:\n  example.com/spot: \"no\"\nfailSwapOn: false\neviction:\n  ratio: 0.5\n  signals:\n    - memory\n")
}

func TestTheReleaseSharesAStateFileWithSettings(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	lab.MustRun("ensure", "setting", "app.ini", "db.port", "5432", "--manager=new")
	release := lab.Release()
	release.MustRun("ensure", "line", "other.conf", "Port 22")
	wantOutput(t, release.Run("ensure", "line", "app.ini", "port = 1"), 1, `new claims the setting "db.port"`)
	wantOutput(t, release.Run("ensure", "drift"), 1, `not checked: unknown kind "setting"`)
	wantOutput(t, lab.Run("ensure", "drift"), 0, "drifted=0")
	lab.Write("app.ini", "[db]\nport = 1\n")
	wantOutput(t, lab.Run("ensure", "drift"), 3, `setting "db.port"`)
}

func TestASettingAndTheINIPluginRespectEachOthersClaims(t *testing.T) {
	t.Parallel()
	lab := testlab.New(t)
	lab.Setenv("ENSURE_PLUGIN_PATH", strings.TrimSuffix(testlab.Built(t, "plugins/ensure-kind-ini"), "/ensure-kind-ini"))
	lab.Write("site.yml", "resources: [{kind: ini, path: app.ini, section: db, key: port, value: 5432, manager: plugin}]")
	lab.Release().MustRun("ensure", "apply", "site.yml")
	lab.MustRun("ensure", "setting", "app.ini", "db.user", "app")
	wantOutput(t, lab.Run("ensure", "setting", "app.ini", "db.port", "1"), 1, `plugin claims the ini "[db] port"`)
	wantOutput(t, lab.Run("ensure", "apply", "site.yml"), 0, "changed=0")
	wantOutput(t, lab.Run("ensure", "drift"), 0, "drifted=0")
}
