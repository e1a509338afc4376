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
	everyCore(t, func(t *testing.T, c *controller) {
		c.overSSH()
		c.needBash()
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
    - {name: through a shell, probe: , become_flags: -H -S -n -s}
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
		r.wantRoute("through a shell", "^a warm Python")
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
		c.Write("boot", "first\n")
		c.script("pretend-to-reboot", "echo second >"+c.Path("boot"))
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
- {name: reboot, reboot: {reboot_command: "{{ work }}/pretend-to-reboot", boot_time_command: "cat {{ work }}/boot"}}
- {name: after a reboot, ping: }
`, "-vvv")
		r.want("slow", "failed")
		r.want("next", "changed").took(0)
		r.want("killed", "unreachable").said("may or may not")
		r.want("afterwards", "changed")
		r.wantRoute("after a reset", "^a warm Python")
		r.want("waited for", "ok")
		r.want("reboot", "changed")
		r.wantRoute("after a reboot", "^a warm Python")
		r.wantWarnings()
		c.wantFile("count", "ran\n")
		// A command that the stock plugin did not run is one that an old session took.
		if r.want("after a reset", "ok").Commands == 0 {
			t.Error("the session outlived the reset")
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
- {lineinfile: {path: "{{ work }}/served", line: "{{ inventory_hostname }} up", create: true}, delegate_to: balancer}
- {lineinfile: {path: "{{ work }}/by Python", line: "{{ inventory_hostname }} up", create: true, validate: "true %s"}, delegate_to: balancer}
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
		for _, name := range []string{"served", "by Python"} {
			if text := c.Read(name); strings.Count(text, "\n") != 20 {
				t.Errorf("%s holds:\n%s", name, text)
			}
		}
		c.MustRun("ensure", "drift", "--strict")
		c.wantNothingLeft()
	})
}

func TestWhereASessionCannotWorkItSaysSoOnce(t *testing.T) {
	c := newController(t)
	c.overSSH()
	c.useSession()
	c.needBash()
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

func TestAnsibleDocShowsTheConnection(t *testing.T) {
	c := newController(t)
	if out := c.MustRun("ansible-doc", "-t", "connection", "ensure.core.ssh"); !strings.Contains(out.Stdout, "ensure_warm_python") || out.Stderr != "" {
		t.Errorf("the page is not shown cleanly:\n%s", out)
	}
}
