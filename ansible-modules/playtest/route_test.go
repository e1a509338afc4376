package playtest

import (
	"testing"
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
