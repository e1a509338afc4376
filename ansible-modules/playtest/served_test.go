package playtest

import (
	"os"
	"strings"
	"testing"
)

func (c *controller) wantDrift(code int, texts ...string) {
	c.T.Helper()
	out := c.Run("ensure", "drift", "--strict")
	if out.Code != code || strings.Count(out.Stdout, "\n") < len(texts) {
		c.T.Errorf("drift exits %d, want %d:\n%s", out.Code, code, out)
	}
	for _, text := range texts {
		if !strings.Contains(out.Stdout, text) {
			c.T.Errorf("drift does not name %s:\n%s", text, out)
		}
	}
}

func TestAnUnmodifiedPlayIsServedAndRecorded(t *testing.T) {
	everyCore(t, func(t *testing.T, c *controller) {
		c.overSSH()
		c.Copy("ansible-modules/playtest/testdata/served", "served")
		r := c.sameAsStock(func() recording { return c.playbook("served/play.yml", "-vvv", "--diff") })
		for _, name := range []string{"directory", "template", "content", "same content", "line", "checked", "block", "replace", "link", "slurp", "stat", "shell", "guarded", "failing", "removal"} {
			if routes := strings.Join(r.routes(name), "\n"); !strings.Contains(routes, "the engine") || strings.Contains(routes, "Python") {
				t.Errorf("%s took the routes %q", name, routes)
			}
		}
		r.wantRoute("validated", "Python: .*validate")
		r.wantRoute("error", "Python")
		c.wantDrift(0)
		if out := c.Run("grep", "-rE", "sesame|ansible-tmp", c.Path("../state")); out.Code != 1 {
			t.Errorf("a secret or a temporary file is recorded:\n%s", out)
		}

		c.MustRun("sh", "-ec", "cd out; chmod 755 etc/app; ln -sfn etc current; for f in etc/app/app.conf etc/hosts etc/plain token script www/index.html; do : >$f; done")
		c.wantDrift(3, "etc/app:", "current:", "app.conf:", "hosts:", "plain:", "token:", "script:", "index.html:")
	})
}

func TestBuiltinAndOwnTasksShareTheStateFileThatAVariableNames(t *testing.T) {
	c := newController(t)
	c.overSSH()
	c.useSession()
	c.play(`
- vars: {ensure_state_file: "{{ work }}/chosen.json"}
  block:
    - copy: {content: x, dest: "{{ work }}/builtin"}
    - ensure.core.file: {content: x, path: "{{ work }}/own"}
    - ensure.core.file: {content: x, path: "{{ work }}/apart", state_file: "{{ work }}/other.json"}
`)
	if out := c.MustRun("ensure", "drift", "--state-file", "chosen.json"); !strings.Contains(out.Stdout+out.Stderr, "tracked=2 ") {
		t.Errorf("drift says:\n%s", out)
	}
}

func TestAPlayThatChangesNothingIsRecordedAsItsVariablesSay(t *testing.T) {
	c := newController(t)
	c.overSSH()
	c.useSession()
	for _, name := range []string{"same", "app.pid", "unrecorded"} {
		c.Write(name, "x")
	}
	c.MustRun("ensure", "line", "shared", "Port 22", "--manager", "terraform")
	c.script("tools/file", "echo >>"+c.Path("asked"))
	r := c.play(`
- {name: same, copy: {content: x, dest: "{{ work }}/same"}, environment: &tools {PATH: "{{ work }}/tools:/usr/bin:/bin"}}
- {stat: {path: "{{ work }}/same"}, environment: *tools}
- {copy: {content: x, dest: "{{ work }}/app.pid"}, vars: {ensure_record_exclude: ["*.pid"]}}
- {copy: {content: x, dest: "{{ work }}/unrecorded"}, vars: {ensure_record: false}}
- {name: refused, lineinfile: &port {path: "{{ work }}/shared", regexp: ^Port, line: Port 2222}, vars: {ensure_on_conflict: fail}}
- {name: warned, lineinfile: *port}
- {name: locked, file: {path: "{{ work }}/new", state: directory}, vars: {ensure_lock_file: "{{ work }}/same"}}
`)
	r.want("same", "ok")
	c.wantFile("asked", "\n") // copy has no use for a MIME type
	r.want("refused", "failed").said("terraform", c.Path("shared"))
	r.want("warned", "changed")
	r.wantOutput("broke terraform's line claim")
	r.want("locked", "failed").said("locked")

	for _, name := range []string{"same", "app.pid", "unrecorded"} {
		c.must(os.Remove(c.Path(name)))
	}
	if out := c.Run("ensure", "drift", "--manager", "ansible"); out.Stdout != c.Path("same")+": deleted (ansible)\n" {
		t.Errorf("drift says:\n%s", out)
	}
}
