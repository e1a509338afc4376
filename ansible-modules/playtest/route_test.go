package playtest

import (
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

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

// wait_for imports psutil, which a warm Python then keeps. Each import of this one adds a line to a file.
func TestAKeptLibraryServesOnlyAnsiblesModulesAndOnlyUntilItIsUpgraded(t *testing.T) {
	c := newController(t)
	c.overSSH()
	c.useSession()
	library := func(version string) string {
		return "VERSION = '" + version + "'\nprint(VERSION, file=open('" + c.Path("imports") + "', 'a'), flush=True)\n"
	}
	c.Write("site/psutil.py", library("old"))
	c.Write("upgrade", library("newer"))
	c.Write("vendor/psutil.py", "VERSION = 'vendored'\n")
	c.Write("library/own.py", `#!/usr/bin/python
import sys
from ansible.module_utils.basic import AnsibleModule
sys.path.insert(0, "`+c.Path("vendor")+`")
import psutil
AnsibleModule({}).exit_json(version=psutil.VERSION)
`)
	r := c.play(`
- environment: {PYTHONPATH: "{{ work }}/site", PYTHONDONTWRITEBYTECODE: "1"}
  block:
    - {wait_for: {path: /}, loop: [1, 2, 3, 4]}
    - {name: own, own: }
    - raw: cp {{ work }}/upgrade {{ work }}/site/psutil.py
    - {name: upgraded, wait_for: {path: /}}
`, "-vvv")
	r.want("own", "ok").gave("version", "vendored")
	r.wantRoute("own", "^a warm Python")
	r.wantRoute("upgraded", "^a warm Python")
	c.wantFile("imports", "old\nold\nnewer\n")
}

func TestAWarmPythonSeesANewHostNameAndServesNoOtherUser(t *testing.T) {
	c := newController(t)
	c.overSSH(append(c.privateMounts(""), "unshare", "--uts")...)
	c.useSession()
	c.withProbe()
	c.Write("rename.py", "import socket; socket.sethostname('renamed')")
	c.Write("dial.py", `
import os, socket
inode = os.readlink(f"/proc/{open('python').read()}/fd/3").strip("socket:[]")
name = next(line.split()[-1] for line in open("/proc/net/unix") if line.split()[6] == inode)
os.setuid(65534)
link = socket.socket(socket.AF_UNIX)
link.settimeout(60)
link.connect("\0" + name[1:])
print(link.recv(1))
`)
	r := c.play(`
- {probe: {report: "{{ work }}/python"}}
- {name: another user, command: "{{ ansible_playbook_python }} dial.py", args: {chdir: "{{ work }}"}}
- {name: relay, shell: "stat -c %a $(dirname $(find `+c.Home+` -name socket))/../../.."}
- command: "{{ ansible_playbook_python }} {{ work }}/rename.py"
- {name: renamed, probe: }
`, "-vvv")
	r.want("another user", "changed").gave("stdout", "b''")
	r.want("relay", "changed").gave("stdout", "700")
	r.want("renamed", "ok").gave("host", "renamed")
	r.wantRoute("renamed", "^a warm Python")
}

func TestOnlyAnsiblesOwnModulesAreServed(t *testing.T) {
	everyCore(t, func(_ *testing.T, c *controller) {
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

func TestOnlyTheFirstForksLoadTheConnection(t *testing.T) {
	everyCore(t, func(_ *testing.T, c *controller) {
		c.overSSH()
		c.useSession()
		c.Write("hook/sitecustomize.py", `import sys
def note(event, args):
    if event == "exec" and getattr(args[0], "co_filename", "").endswith("plugin_utils/commands.py"):
        print("loaded", file=open("`+c.Path("loads")+`", "a"), flush=True)
sys.addaudithook(note)
`)
		c.Setenv("PYTHONPATH", c.Path("hook"))
		c.play(strings.Repeat("\n- stat: {path: /}", 5))
		c.wantFile("loads", "loaded\nloaded\n") // in the first task's fork, and in the main process
	})
}

func (c *controller) needBash() {
	if !strings.HasSuffix(c.MustRun("ssh", "-F", c.sshd.Config, "target", "echo $SHELL").Stdout, "/bash\n") {
		c.T.Skip("needs bash as the login shell, to read .bashrc")
	}
}

func TestATaskSeesWhatAnotherConnectionDidToTheLogin(t *testing.T) {
	eachCore(t, func(_ *testing.T, c *controller) {
		c.overSSH()
		c.useSession()
		c.needBash()
		warmUp := strings.Repeat("\n- shell: echo", 5)
		r := c.play(warmUp + `
- {shell: "echo 'export A=1; echo ensure-needs-payload' >` + c.sshd.Home + `/.bashrc", connection: local}
- {name: after local, shell: "echo $A | tee -a {{ work }}/runs"}` + warmUp + `
- {shell: "echo export A=2 >~/.bashrc", delegate_to: alias}
- {name: after alias, shell: echo $A}
- {name: no Python, shell: "echo >>{{ work }}/runs", environment: {PYTHONHOME: /nowhere}, ignore_errors: true}
`)
		r.want("after local", "changed").gave("stdout", "1")
		r.want("after alias", "changed").gave("stdout", "2")
		r.want("no Python", "failed")
		c.wantFile("runs", "1\n")
	})
}

// A payload's first build leaves a file in Ansible's scratch folder.
func TestAPayloadIsBuiltOnlyWhenPythonNeedsIt(t *testing.T) {
	everyCore(t, func(_ *testing.T, c *controller) {
		c.overSSH()
		c.useSession()
		c.needBash()
		c.Setenv("ANSIBLE_SYSLOG_FACILITY", "LOG_LOCAL1")
		c.Write("wrapper", "#!/bin/sh\necho >>"+c.Path("wrapped")+"\nexec "+testlab.Tool(c.T, "python3")+"\n")
		c.MustRun("chmod", "+x", "wrapper")
		built := `debug: {msg: "{{ lookup('pipe', 'ls ~/.ansible/tmp/*/ansiballz_cache 2>/dev/null | grep -o \"[a-z]*-ZIP\" | uniq | xargs echo built') }}"}`
		r := c.play(`
- {name: served, lineinfile: {path: "{{ work }}/conf", line: a, create: true}}
- {name: none built, `+built+`}
- {name: declined, lineinfile: {path: "{{ work }}/conf", line: b, backup: true}}
- {name: one built, `+built+`}
- {name: served again, lineinfile: {path: "{{ work }}/conf", line: c}}
- {name: facility, command: echo syslog.LOG_USER}
- {name: wrapper, stat: {path: /}, vars: {ansible_python_interpreter: "{{ work }}/wrapper"}}
- {name: again, stat: {path: /}, vars: {ansible_python_interpreter: "{{ work }}/wrapper"}}
- {blockinfile: {path: "~/.bashrc", block: umask 077, create: true}}
- {file: {path: "{{ work }}/private", state: touch}}
- {name: umask, command: "stat -c %a {{ work }}/private"}
`, "-vvv")
		r.want("none built", "ok").gave("msg", "built")
		r.wantRoute("declined", "^a warm Python: .*backup")
		r.want("one built", "ok").gave("msg", "built lineinfile-ZIP")
		r.wantRoute("served again", "^the engine")
		c.wantFile("conf", "a\nb\nc\n")
		r.want("facility", "changed").gave("stdout", "syslog.LOG_USER")
		c.wantFile("wrapped", "\n\n")
		r.want("umask", "changed").gave("stdout", "600")
	})
}
