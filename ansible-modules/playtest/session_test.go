package playtest

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func (c *controller) withProbe() {
	c.Copy("ansible-modules/playtest/testdata/session/library", "library")
}

func TestASessionGivesTheResultsOfStockAnsible(t *testing.T) {
	eachCore(t, func(t *testing.T, c *controller) {
		c.overSSH()
		c.Copy("ansible-modules/playtest/testdata/session", "session")
		c.writeRandom("large", 6<<20)
		c.script("python3", fmt.Sprintf(`WRAPPED=yes exec %s "$@"`, testlab.Tool(t, "python3")))
		r := c.sameAsStock(func() recording { return c.playbook("session/play.yml", "-vvv") })

		r.want("probe again", "ok").took(0)
		r.want("upload", "changed").took(0)
		r.want("download", "changed").took(0)
		r.want("async", "changed").gave("stdout", "later")
		r.want("after the start-up file", "ok").gave("umask", "23")
		r.want("unreachable", "unreachable")
		r.wantRoute("probe again", "^a warm Python: .*probe")
		r.wantRoute("environment", "^a warm Python")
		r.wantRoute("wrapped", "^a cold Python: .* is a script")
		r.wantRoute("raw", "^the stock plugin")
		r.wantWarnings()
		if strings.Contains(r.output, "sesame") {
			t.Error("the output has a no_log task's argument")
		}
		c.wantNothingLeft()
	})
}

func TestBecomeThroughASession(t *testing.T) {
	eachCore(t, func(t *testing.T, c *controller) {
		nobody := prepareBecome(c)
		c.withProbe()
		hash := strings.TrimSpace(c.MustRun("openssl", "passwd", "-6", "sesame").Stdout)
		c.Write("shadow", "root:*:::::::\ndaemon:*:::::::\nnobody:"+hash+":::::::\n")
		c.Write("sudoers", "Defaults !lecture, !fqdn, !syslog, timestamp_timeout=0\nDefaults>daemon requiretty\nALL ALL=(ALL) ALL\n")
		c.must(os.Chmod(c.Path("sudoers"), 0o440))
		c.overSSH(c.privateMounts("mount --bind shadow /etc/shadow; mount --bind sudoers /etc/sudoers")...)
		c.Setenv("ANSIBLE_BECOME_ALLOW_SAME_USER", "true")
		c.Setenv("ANSIBLE_REMOTE_TMP", c.Path("open"))
		c.Write("group_vars/all.yml", `ensure_state_file: "{{ work }}/open/state.json"`)
		c.Setenv("ENSURE_RECORD", "false")
		c.script("sudo-as-nobody", fmt.Sprintf(`echo >>%s; exec %s --reuid %d %s "$@"`,
			c.Path("tries"), testlab.Tool(t, "setpriv"), nobody, testlab.Tool(t, "sudo")))

		r := c.sameAsStock(func() recording {
			return c.play(`
- become: true
  become_user: nobody
  block:
    - {name: unprivileged, probe: {report: "{{ work }}/open/python"}}
    - {name: unprivileged copy, copy: {content: x, dest: "{{ work }}/out/nobody"}}
- {name: its Python, raw: "readlink /proc/$(cat {{ work }}/open/python)/exe | grep -c python; rm {{ work }}/open/python"}
- {name: su, probe: , become: true, become_user: nobody, become_method: su, become_flags: -s /bin/sh}
- {name: su again, ping: , become: true, become_user: nobody, become_method: su, become_flags: -s /bin/sh}
- {name: requiretty, ping: , become: true, become_user: daemon, vars: {ansible_pipelining: false}}
- {name: requiretty again, probe: , become: true, become_user: daemon, vars: {ansible_pipelining: false}}
- become: true
  vars: {ansible_become_exe: "{{ work }}/sudo-as-nobody"}
  block:
    - {name: no password, ping: }
    - {name: password, probe: , vars: {ansible_become_password: sesame}}
    - {name: password on a terminal, probe: , vars: {ansible_become_password: sesame, ansible_pipelining: false}}
    - {raw: "rm {{ work }}/tries", become: false}
    - {name: wrong password, ping: , vars: {ansible_become_password: wrong}}
`, "-vvv")
		})
		r.wantRoute("unprivileged", "^a warm Python")
		r.want("its Python", "changed").gave("stdout_lines", "[0]")
		r.wantRoute("su", "^the stock plugin: the become method su")
		r.want("requiretty again", "ok")
		r.want("password", "ok")
		r.wantRoute("password on a terminal", "^a warm Python")
		r.want("no password", "failed")
		r.want("wrong password", "failed")
		c.wantFile("tries", "\n")
		c.wantOwner("out/nobody", nobody)
		r.wantWarnings("become method su", "sudo wants a terminal")
	})
}

// The abandoned command waits for the task after it, so one that had to wait in turn would never end.
func TestATimeoutHoldsUpNothingAndALostSessionRepeatsNothing(t *testing.T) {
	eachCore(t, func(t *testing.T, c *controller) {
		c.overSSH()
		c.useSession()
		c.script("wait-for", `for i in $(seq 1200); do test -e "$1" && exit; sleep 0.05; done; exit 1`)
		c.script("kill-session", `pid=$$
until grep -qa -e --sessio[n] /proc/$pid/cmdline && grep -qa ^./ensure-module /proc/$pid/cmdline; do pid=$(awk '/^PPid/ {print $2}' /proc/$pid/status); test $pid -gt 1 || exit; done
kill -9 $pid`)
		r := c.play(`
- ping:
- {name: slow, shell: "cd {{ work }}; ./wait-for go && touch finished", timeout: 2}
- {name: next, shell: "cd {{ work }}; touch go"}
- name: killed
  shell: "cd {{ work }}; echo ran >>count; ./kill-session; ./wait-for over"
  vars: {ensure_warm_python: false}
  ignore_unreachable: true
- {name: afterwards, file: {path: "{{ work }}/over", state: touch}}
- meta: reset_connection
- {name: after a reset, ping: }
- {name: waited for, wait_for_connection: {timeout: 120}}
`, "-vvv")
		r.want("slow", "failed")
		r.want("next", "changed").took(0)
		r.want("killed", "unreachable").said("may or may not")
		r.want("afterwards", "changed")
		r.wantRoute("after a reset", "^a warm Python")
		r.want("waited for", "ok")
		r.wantWarnings()
		c.wantFile("count", "ran\n")
		if n := c.sshd.Connections(); n != 3 {
			t.Errorf("%d logins, want the first, one after the reset, and one for wait_for_connection", n)
		}
		c.wantNothingLeft()
	})
}

func TestTwentyHostsAtOnce(t *testing.T) {
	eachCore(t, func(t *testing.T, c *controller) {
		c.overSSH()
		c.useSession()
		c.Write("inventory", "web[1:20]\n")
		r := c.play(`
- {name: own, copy: {content: "{{ inventory_hostname }}", dest: "{{ work }}/{{ inventory_hostname }}"}}
- {name: delegated, shell: "echo {{ inventory_hostname }} >>{{ work }}/members", delegate_to: balancer}
`, "--forks", "20")
		r.want("own", "changed")
		r.want("delegated", "changed")
		r.wantWarnings()
		for i := 1; i <= 20; i++ {
			c.wantFile(fmt.Sprint("web", i), fmt.Sprint("web", i))
		}
		if members, logins := strings.Count(c.Read("members"), "\n"), c.sshd.Connections(); members != 20 || logins != 21 {
			t.Errorf("%d members and %d logins, want 20 and 21", members, logins)
		}
		c.wantNothingLeft()
	})
}

func TestAWarmPythonSeesWhatEarlierTasksInstalled(t *testing.T) {
	c := newController(t)
	c.overSSH()
	c.useSession()
	c.withProbe()
	c.Write("site/library.py", "VERSION = 1\n")
	c.Write("site/sitecustomize.py", "import library\n")
	r := c.play(`
- environment: {PYTHONPATH: "{{ work }}/site", PYTHONDONTWRITEBYTECODE: "1"}
  block:
    - {name: first, probe: {report: "{{ work }}/first"}}
    - {name: second, probe: {report: "{{ work }}/second"}}
    - raw: echo VERSION = 2 >{{ work }}/site/library.py
    - {name: upgraded, probe: }
- raw: rm -r ~/.cache
- {name: cache removed, probe: }
- {name: cache back, probe: }
`, "-vvv")
	r.want("second", "ok").gave("library", "1")
	c.wantFile("second", c.Read("first"))
	r.want("upgraded", "ok").gave("library", "2")
	r.wantRoute("upgraded", "^a warm Python")
	r.wantRoute("cache removed", "^a cold Python")
	r.wantRoute("cache back", "^a warm Python")
}

func TestOnlyAnsiblesOwnModulesAreServed(t *testing.T) {
	eachCore(t, func(_ *testing.T, c *controller) {
		c.overSSH()
		c.useSession()
		c.Write("library/replace.py", "#!/usr/bin/python\nfrom ansible.module_utils.basic import AnsibleModule\nAnsibleModule({'path': {}}).exit_json(own=True)\n")
		r := c.play(`
- {name: builtin, ansible.builtin.stat: {path: "it's \\ \"é\""}}
- {name: own, replace: {path: /}}
- {name: limit, ansible.builtin.shell: ulimit -n, vars: {ansible_python_module_rlimit_nofile: 200}}
- {name: turned off, ansible.builtin.slurp: {src: "{{ work }}/inventory"}, vars: {ensure_engine: false, ensure_warm_python: false}}
`, "-vvv")
		r.wantRoute("builtin", "^the engine: ansible.builtin.stat")
		r.wantOutput(`"path": "it's \\ \"é\""`)
		r.want("own", "ok").gave("own", "true")
		r.want("limit", "changed").gave("stdout", "200")
		r.wantRoute("turned off", "^a cold Python: .*ensure_engine is off; ensure_warm_python is off")

		c.Write("module_utils/urls.py", "")
		c.play("\n- {name: replaced, ansible.builtin.stat: {path: /}}", "-vvv").wantRoute("replaced", "Python: .*urls.py stands in")
	})
}

func TestWhereASessionCannotWorkItSaysSoOnce(t *testing.T) {
	c := newController(t)
	c.overSSH()
	c.useSession()
	c.Write("file", "")
	c.Write(c.sshd.Home+"/.bashrc", `test -z "$FOREIGN" && test ! -e ~/foreign || PATH=`+c.Path("foreign")+":$PATH\n")
	c.script("foreign/uname", "echo Plan9 mips")
	r := c.play(`
- {name: nowhere, ping: , vars: {ensure_cache: "{{ work }}/file"}, loop: [1, 2]}
- {name: cache off, ping: , vars: {ensure_cache: false}}
- raw: touch ~/foreign
- {name: foreign, ping: }
- {name: foreign again, ping: }
`, "-vvv")
	r.want("nowhere", "ok")
	r.wantRoute("cache off", "^a warm Python")
	r.want("foreign again", "ok").took(1)
	r.wantWarnings("cannot be kept in", "the target is Plan9 mips")
	c.wantNothingLeft()
}

func TestTheCollectionsModulesUseTheSession(t *testing.T) {
	eachCore(t, func(_ *testing.T, c *controller) {
		c.overSSH()
		c.useSession()
		c.writeRandom("large", 9<<20)
		r := c.play(`
- {name: cold, ensure.core.dir: {path: "{{ work }}/d"}}
- {name: line, ensure.core.line: {path: "{{ work }}/d/f", line: a}}
- {name: large, ensure.core.file: {path: "{{ work }}/d/large", source: large}}
- {name: through a file, ensure.core.line: {path: "{{ work }}/d/f", line: b}, vars: {ensure_stdin: false}}
- {name: job, ensure.core.line: {path: "{{ work }}/d/f", line: c}, async: 60, poll: 1}
`)
		r.want("line", "changed").took(0)
		r.want("large", "changed")
		r.want("job", "changed")
		c.wantFile("d/f", "a\nb\nc\n")
		c.wantFile("d/large", c.Read("large"))
	})
}

func TestALargeSourceGoesInOneTransferOrElseInPieces(t *testing.T) {
	c := newController(t)
	c.overSSH()
	c.must(os.Truncate(c.Write("large", "start"), 72<<20))
	r := c.play(`
- {name: cold, ensure.core.dir: {path: "{{ work }}"}}
- {name: whole, ensure.core.file: {path: "{{ work }}/whole", source: large}}
- {name: pieces, ensure.core.file: {path: "{{ work }}/pieces", source: large}, vars: {ansible_remote_tmp: "{{ work }}/large"}}
`)
	r.want("whole", "changed").took(6)
	r.want("pieces", "changed")
	c.MustRun("cmp", "large", "whole")
	c.MustRun("cmp", "large", "pieces")
	c.wantNone(c.Home + "/remote-tmp/*")
}

func TestTheCollectionsModulesWorkWhenSSHIsToldToGiveATerminal(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("needs root, for an sshd that can give a terminal")
	}
	eachCore(t, func(_ *testing.T, c *controller) {
		c.overSSH()
		const tasks = `
- {name: flag, ensure.core.line: {path: "{{ work }}/f", line: a}, vars: {ansible_ssh_extra_args: -tt}, timeout: 120}
- {name: option, ensure.core.line: {path: "{{ work }}/f", line: b}, vars: {ansible_ssh_extra_args: -o RequestTTY=force}, timeout: 120}
`
		r := c.play(tasks)
		r.want("flag", "changed")
		r.want("option", "changed")
		c.useSession()
		r = c.play(tasks)
		r.want("flag", "ok")
		r.want("option", "ok")
		r.wantWarnings()
	})
}

// Mitogen replaces _remove_tmp_path with one that has no `force`.
func TestChangedPrivateMethods(t *testing.T) {
	c := newController(t)
	c.overSSH()
	c.useSession()
	c.Write("vars_plugins/changes.py", `
from ansible.plugins.action import ActionBase
from ansible.plugins.connection.ssh import Connection
from ansible.plugins.vars import BaseVarsPlugin

remove, build = ActionBase._remove_tmp_path, Connection._build_command
ActionBase._remove_tmp_path = lambda self, path: remove(self, path)
del ActionBase._compute_environment_string
# It takes the arguments that Ansible gives it, but says that it takes none.
Connection._build_command = lambda *args: build(*args)
Connection._build_command.__signature__ = __import__("inspect").signature(lambda self: None)

class VarsModule(BaseVarsPlugin):
    def get_vars(self, loader, path, entities):
        return {}
`)
	r := c.play(`
- {name: through a file, ensure.core.dir: {path: "{{ work }}/d"}, vars: {ensure_stdin: false}}
- {name: environment, ensure.core.dir: {path: "{{ work }}/d"}, environment: {A: b}}
`)
	r.want("through a file", "changed")
	r.want("environment", "failed").said("has changed _compute_environment_string")
	r.wantWarnings("has changed _build_command")
}
