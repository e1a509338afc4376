package playtest

import (
	"fmt"
	"os"
	"os/user"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// prepareBecome lets any user work in the folder `open`.
func prepareBecome(c *controller) (nobody int) {
	c.T.Helper()
	if os.Getuid() != 0 {
		c.T.Skip("needs root, to become another user")
	}
	testlab.Tool(c.T, "sudo")
	c.shared("open")
	c.Setenv("ENSURE_CACHE", c.Path("open"))
	c.Setenv("ANSIBLE_SYSTEM_TMPDIRS", c.Path("open"))
	account, err := user.Lookup("nobody")
	c.must(err)
	nobody, _ = strconv.Atoi(account.Uid)
	return nobody
}

func (c *controller) wantOwner(name string, uid int) {
	c.T.Helper()
	info, err := os.Stat(c.Path(name))
	c.must(err)
	if got := int(info.Sys().(*syscall.Stat_t).Uid); got != uid {
		c.T.Errorf("%s belongs to %d, want %d", name, got, uid)
	}
}

func TestBecome(t *testing.T) {
	eachCore(t, func(_ *testing.T, c *controller) {
		nobody := prepareBecome(c)
		c.overSSH()
		c.Write("large", strings.Repeat("x", 5<<20))
		r := c.play(`
- {name: as root, ensure.core.dir: {path: "{{ work }}/open"}}
- become: true
  become_user: nobody
  module_defaults: {group/ensure.core.host: {state_file: "{{ work }}/open/state/state.json"}}
  block:
    - {name: cold, ensure.core.line: {path: "{{ work }}/open/sudo", line: a}}
    - {name: warm, ensure.core.line: {path: "{{ work }}/open/sudo", line: b}}
    - {name: large, ensure.core.file: {path: "{{ work }}/open/large", source: large}}
    - {name: denied, ensure.core.line: {path: "{{ work }}/closed", line: b}}
    - {name: su, ensure.core.line: {path: "{{ work }}/open/su", line: a}, become_method: su, become_flags: -s /bin/sh}
    - name: through a shell
      ensure.core.file: {path: "{{ work }}/open/through a shell", source: large}
      become_flags: -H -S -n -s
      vars: {ensure_cache: "{{ work }}/open/cold"}
    - {name: local, ensure.core.line: {path: "{{ work }}/open/local", line: a}, connection: local}
`)
		r.want("cold", "changed").took(3)
		r.want("warm", "changed").took(1)
		r.want("denied", "failed").said("permission denied")
		for _, name := range []string{"large", "su", "through a shell", "local"} {
			r.want(name, "changed")
			c.wantOwner("open/"+name, nobody)
		}
		c.wantOwner("open/sudo", nobody)
		c.wantOwner(fmt.Sprintf("open/ensure-modules-%d/%s", nobody, cachedName(c)), nobody)
		c.wantOwner("open/ensure-modules-0/"+cachedName(c), 0)
		c.wantNone("open/ansible-tmp-*")
	})
}

// Root is never asked for a password, so sudo is called as nobody, under a
// sudoers and a shadow file that only this test's mount namespace has.
func TestSudoThatWantsAPasswordOrATerminal(t *testing.T) {
	eachCore(t, func(t *testing.T, c *controller) {
		nobody := prepareBecome(c)
		hash := strings.TrimSpace(c.MustRun("openssl", "passwd", "-6", "sesame").Stdout)
		c.Write("shadow", "root:*:::::::\ndaemon:*:::::::\nnobody:"+hash+":::::::\n")
		c.Write("sudoers", "Defaults !lecture, !fqdn, !syslog, timestamp_timeout=0\nDefaults:root requiretty\nALL ALL=(ALL) ALL\n")
		c.must(os.Chmod(c.Path("sudoers"), 0o440))
		wrapper := c.privateMounts("mount --bind shadow /etc/shadow; mount --bind sudoers /etc/sudoers")
		c.overSSH(wrapper...)
		c.argv = append(wrapper, c.argv...)
		c.Setenv("ANSIBLE_PIPELINING", "false")
		c.Setenv("ANSIBLE_BECOME_ALLOW_SAME_USER", "true")
		c.script("sudo-as-nobody", fmt.Sprintf(`exec %s --reuid %d %s "$@"`, testlab.Tool(t, "setpriv"), nobody, testlab.Tool(t, "sudo")))

		r := c.play(`
- name: terminal
  ensure.core.line: {path: "{{ work }}/open/terminal", line: a, record: false}
  become: true
  become_user: nobody
- become: true
  vars: {ansible_become_exe: "{{ work }}/sudo-as-nobody", ansible_become_password: sesame}
  module_defaults: {group/ensure.core.host: {state_file: "{{ work }}/state.json"}}
  block:
    - {name: cold, ensure.core.line: {path: "{{ work }}/password", line: a}}
    - {name: warm, ensure.core.line: {path: "{{ work }}/password", line: b}}
    - {name: local, ensure.core.line: {path: "{{ work }}/password", line: c}, connection: local}
`)
		r.want("terminal", "changed")
		r.want("cold", "changed").took(3)
		r.want("warm", "changed").took(1)
		r.want("local", "changed")
		c.wantOwner("open/terminal", nobody)
		c.wantOwner("password", 0)
		c.wantFile("password", "a\nb\nc\n")
	})
}

func TestTheLockHoldersPlayPassesThroughSSHAndSudo(t *testing.T) {
	c := newController(t)
	prepareBecome(c)
	c.overSSH()
	c.Setenv("LOCK_FILE", c.Path("open/apply.lock"))
	c.argv = append([]string{"ensure", "lock", "run", "--"}, c.argv...)
	r := c.play(`
- become: true
  become_user: nobody
  module_defaults: {group/ensure.core.host: {lock_file: "{{ work }}/open/apply.lock", state_file: "{{ work }}/open/state/state.json"}}
  block:
    - {name: child, ensure.core.dir: {path: "{{ work }}/open/a"}}
    - {name: stranger, ensure.core.dir: {path: "{{ work }}/open/b"}, environment: {ENSURE_LOCK_ID: another}}
`)
	r.want("child", "changed")
	r.want("stranger", "failed").said("lock")
}
