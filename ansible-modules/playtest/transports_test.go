package playtest

import (
	"os"
	"testing"
)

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
# It takes the arguments that Ansible gives it, but not ours.
Connection._build_command = lambda *args: build() if "-T" in args else build(*args)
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
