package playtest

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestATaskIsOneCommand(t *testing.T) {
	eachCore(t, func(t *testing.T, c *controller) {
		c.overSSH()
		c.Setenv("ANSIBLE_PIPELINING", "false")
		c.Write("host_vars/other.yml", `ensure_cache: "{{ work }}/delegated"`)
		c.Write("inventory", c.Read("inventory")+"other\n")
		c.script("wants-env", `test "$GREETING" = "it's \$HOME" && test "$COUNT" = 3`)
		c.Write("json.j2", `{"a":  {{ 1 + 1 }}}`+"\n")
		c.Write("old.conf", "Name {{ 1 + 1 }} \u0085\n")

		r := c.play(`
- {name: cold, ensure.core.dir: {path: "{{ work }}/d"}}
- {name: warm, ensure.core.dir: {path: "{{ work }}/d"}}
- name: loop
  ensure.core.line: {path: "{{ work }}/loop", line: "{{ item }} on"}
  loop: [a, b, c]
- name: batch
  ensure.core.batch: {resources: [{kind: dir, path: "{{ work }}/d"}, {kind: link, path: "{{ work }}/l", target: d}]}
- name: key=value
  ensure.core.file: dest=~/f content=x mode=0600 backup=no
- name: environment
  ensure.core.file: {path: "{{ work }}/e", content: 2026-12-25, validate: "{{ work }}/wants-env %s"}
  environment: {GREETING: "it's $HOME", COUNT: 3, PATH: /nowhere}
- name: delegated
  ensure.core.dir: {path: "{{ work }}/d"}
  delegate_to: other
- name: defaults
  ensure.core.dir: {path: "{{ work }}/d"}
  module_defaults:
    group/ensure.core.host: {state_file: "{{ work }}/own.json"}
    ensure.core.line: {create: false}
- name: replace
  ensure.core.line: {path: "{{ work }}/old.conf", line: Name new}
  register: edit
  diff: true
- {name: literal, debug: {msg: "{{ edit.replaced[0] }}"}}
- name: template
  ensure.core.file: {path: "{{ work }}/json", content: "{{ lookup('template', 'json.j2', convert_data=false) | string }}"}
- {name: bad, ensure.core.dir: {pth: d}}
`, "--limit", "target")

		r.want("cold", "changed").took(3)
		r.want("warm", "ok").took(1)
		r.want("loop", "changed").took(3)
		r.want("batch", "changed").took(1).gave("summary", "map[changed:1 unchanged:1]")
		r.want("key=value", "changed").took(1)
		r.want("environment", "changed").took(1)
		r.want("delegated", "ok").took(3)
		r.want("defaults", "ok").took(1)
		r.want("replace", "changed").took(1)
		r.want("literal", "ok").said("Name {{ 1 + 1 }} \u0085")
		r.want("bad", "failed").took(1).said(`did you mean "path"`)
		r.wantOutput("-Name {{ 1 + 1 }}", "+Name new")
		c.wantFile(c.sshd.Home+"/f", "x")
		c.wantFile("json", `{"a":  2}`+"\n")
		c.wantFile("loop", "a on\nb on\nc on\n")
		c.wantFile("e", "2026-12-25")
		if !c.Exists(fmt.Sprint("delegated/ensure-modules-", os.Getuid())) || !c.Exists("own.json") {
			t.Error("the delegate's ensure_cache or the group's state_file was not used")
		}
		if n := c.sshd.Connections(); n != 2 {
			t.Errorf("%d connections, want one for each host", n)
		}
	})
}

func TestAsync(t *testing.T) {
	eachCore(t, func(_ *testing.T, c *controller) {
		c.overSSH()
		// The gate stays shut until the play has gone on, so the job must have detached.
		c.script("gate", fmt.Sprintf("until test -e %s; do sleep 0.1; done", c.Path("open")))
		c.Write("large", strings.Repeat("x", 5<<20))
		r := c.play(`
- name: start
  ensure.core.file: {path: "{{ work }}/f", source: large, validate: "{{ work }}/gate %s"}
  vars: {ensure_cache: false}
  async: 120
  poll: 0
  register: job
- raw: touch {{ work }}/open
- name: collect
  async_status: {jid: "{{ job.ansible_job_id }}"}
  register: status
  until: status.finished | bool
  retries: 100
  delay: 1
- name: too slow
  ensure.core.file: {path: "{{ work }}/g", content: x, validate: "sh -c 'exec sleep 100' %s"}
  async: 1
  poll: 0
  register: job
- name: collect the failure
  async_status: {jid: "{{ job.ansible_job_id }}"}
  register: status
  until: status.finished | bool
  retries: 100
  delay: 1
- name: polled
  ensure.core.dir: {path: "{{ work }}/d"}
  async: 120
  poll: 1
`)
		r.want("collect", "changed").gave("path", c.Path("f"))
		r.want("collect the failure", "failed").said("async limit of 1s")
		r.want("polled", "changed").gave("path", c.Path("d"))
		c.wantFile("f", c.Read("large"))
		c.wantNone("g")
		c.wantNone(c.sshd.Tmp + "/ensure-*")
	})
}

// confine gives the target a shell that prints a greeting and has only the tools
// that the guide names, and returns the folder that holds them.
func confine(c *controller) string {
	tools := c.Path("tools")
	shell := c.script("tools/shell", fmt.Sprintf(`printf Welcome; PATH=%s exec /bin/sh "$@"`, tools))
	for _, name := range strings.Fields("cat chmod cksum id ls mkdir mktemp mv rm sleep uname") {
		c.must(os.Symlink(testlab.Tool(c.T, name), filepath.Join(tools, name)))
	}
	c.Write("group_vars/all.yml", fmt.Sprintf("ansible_shell_executable: %s\nansible_python_interpreter: python3\n", shell))
	return tools
}

func TestTheTargetNeedsNoPython(t *testing.T) {
	c := newController(t)
	c.overSSH()
	confine(c)
	r := c.play(`
- {name: builtin, ping: }
- {name: ours, ensure.core.line: {path: "{{ work }}/f", line: a}}
`)
	r.want("builtin", "failed").gave("rc", "127")
	r.want("ours", "changed")
}

func TestSHA256SumStandsInForCksum(t *testing.T) {
	c := newController(t)
	c.overSSH()
	sha256sum := testlab.Tool(t, "sha256sum")
	tools := confine(c)
	c.must(os.Remove(filepath.Join(tools, "cksum")))
	c.must(os.Symlink(sha256sum, filepath.Join(tools, "sha256sum")))
	c.wantToSurvive(upset{"untouched", "true", 1}, upset{"damaged", "echo >>$f", 3})
}

const coldTask = `
- {name: cold, ensure.core.dir: {path: "{{ work }}/d"}}
`

func TestTheUploadIsCompressedForATargetThatHasGzip(t *testing.T) {
	c := newController(t)
	c.overSSH()
	tee, gzip := testlab.Tool(t, "tee"), testlab.Tool(t, "gzip")
	c.script(filepath.Join(confine(c), "gzip"), tee+" "+c.Path("sent")+" | "+gzip+` "$@"`)
	c.play(coldTask).want("cold", "changed")
	if sent, whole := len(c.Read("sent")), len(c.Read(testlab.Built(t, "ensure-module"))); sent == 0 || sent > whole/2 {
		t.Errorf("%d bytes were sent for a module of %d", sent, whole)
	}
}

func TestADamagedCollectionSaysSo(t *testing.T) {
	c := newController(t)
	c.overSSH()
	c.MustRun("cp", "-R", testlab.Built(t, "collections"), "copy")
	c.MustRun("sh", "-c", `for f in copy/ansible_collections/ensure/core/binaries/*.gz; do echo damaged >"$f"; done`)
	c.Setenv("ANSIBLE_COLLECTIONS_PATH", c.Path("copy"))
	c.play(coldTask).want("cold", "failed").said("install it again")
}

func TestEachPlatformGetsItsOwnBinary(t *testing.T) {
	c := newController(t)
	assemble := []string{"1.0.0", c.Path("stubs/ansible_collections/ensure/core")}
	for _, platform := range []string{"linux_amd64", "linux_arm64", "darwin_arm64"} {
		assemble = append(assemble, c.script("ensure-module_"+platform, `cat >/dev/null; echo '{"changed": false, "msg": "`+platform+`"}'`))
	}
	c.MustRun(filepath.Join(testlab.Root(t), "ansible-modules/assemble"), assemble...)
	c.Setenv("ANSIBLE_COLLECTIONS_PATH", c.Path("stubs"))
	uname := filepath.Join(confine(c), "uname")
	c.must(os.Remove(uname))
	c.script(uname, "cat "+c.Path("platform"))

	cases := map[string][2]string{
		"Linux x86_64":  {"ok", "linux_amd64"},
		"Linux aarch64": {"ok", "linux_arm64"},
		"Darwin arm64":  {"ok", "darwin_arm64"},
		"Darwin x86_64": {"failed", "there is no ensure-module for darwin_amd64"},
		"FreeBSD amd64": {"failed", "the target is FreeBSD amd64"},
	}
	var tasks string
	for name := range cases {
		tasks += fmt.Sprintf("\n- raw: echo %s >{{ work }}/platform\n- {name: %[1]s, ensure.core.dir: {path: d}}", name)
	}
	r := c.play(tasks)
	for name, want := range cases {
		r.want(name, want[0]).said(want[1])
	}
}

// A subclass that adds a program to the task is how a kind plugin travels.
func TestAHelperIsDeliveredBesideTheModule(t *testing.T) {
	c := newController(t)
	helper := c.script("helper", "echo hello")
	c.Write("action_plugins/helped.py", fmt.Sprintf(`
from pathlib import Path
from ansible_collections.ensure.core.plugins.plugin_utils.action import EnsureAction
from ansible_collections.ensure.core.plugins.plugin_utils.programs import Build, Program

class ActionModule(EnsureAction):
    kind = "dir"

    def programs(self, args, task_vars):
        return [*super().programs(args, task_vars), Program("helper", {%[1]q: Build.of("helper", %[1]q, Path(%[2]q))})]
`, runtime.GOOS+"_"+runtime.GOARCH, helper))
	r := c.play(`
- {name: task, helped: {path: d}}
- {name: helper, raw: "$HOME/.cache/ensure-modules/helper_*"}
`)
	r.want("task", "changed")
	if !c.Exists("d") {
		t.Error("a relative path did not start from the playbook's folder")
	}
	r.want("helper", "changed").gave("stdout", "hello\n")
}

func TestTheBinaryWorksAloneInALibrary(t *testing.T) {
	eachCore(t, func(_ *testing.T, c *controller) {
		c.overSSH()
		c.Write("library/ensure-module", c.Read(testlab.Built(c.T, "ensure-module")))
		c.Write("on-target", "x")
		r := c.play(`
- {name: check, ensure-module: {kind: line, path: "{{ work }}/f", line: b}, check_mode: true, diff: true}
- {name: copy, ensure-module: {kind: file, path: "{{ work }}/g", source: "{{ work }}/on-target", mode: 0644}}
- {name: bad, ensure-module: {path: x}}
`)
		r.want("check", "changed")
		r.want("copy", "changed")
		r.want("bad", "failed").said(`"kind": is required`)
		r.wantOutput("+b")
		c.wantNone("f")
		c.wantFile("g", "x")
	})
}

func TestTheModuleStaysSmall(t *testing.T) {
	info, err := os.Stat(testlab.Built(t, "ensure-module"))
	if err != nil {
		t.Fatal(err)
	}
	if info.Size() > 8_000_000 {
		t.Errorf("ensure-module takes %d bytes, want at most 8 MB", info.Size())
	}
}
