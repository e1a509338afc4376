package playtest

import (
	"os"
	"strings"
	"testing"
)

// The tasks are served by the engine, run by Ansible's own modules, and ensure.core's.
const tasksOfEveryRoute = `
- {name: copy, copy: {dest: "{{ work }}/motd", content: "ours\n", mode: "0644"}}
- {name: line, lineinfile: {path: "{{ work }}/app.conf", regexp: ^Port, line: Port 1}}
- {name: block, blockinfile: {path: "{{ work }}/hosts", block: db}}
- {name: replace, replace: {path: "{{ work }}/other", regexp: old, replace: new}}
- {name: directory, file: {path: "{{ work }}/new/deep", state: directory, mode: "0750"}}
- {name: link, file: {path: "{{ work }}/new/link", src: deep, state: link}}
- {name: removal, file: {path: "{{ work }}/gone", state: absent}}
- {name: core, ensure.core.line: {path: "{{ work }}/core", line: k 1, key: k}}
`

func TestAPlaybookIsOneRunThatCanBeRepairedAndUndone(t *testing.T) {
	c := newController(t)
	c.overSSH()
	c.useSession()
	before := map[string]string{"motd": "theirs", "app.conf": "Port 0\nDebug no", "hosts": "a\n", "other": "\xef\xbb\xbfold\r\n", "gone/f": "f", "core": "k 0\r\n"}
	for name, content := range before {
		c.Write(name, content)
	}
	c.play(tasksOfEveryRoute).wantAll("changed")
	runs := c.MustRun("ensure", "history").Stdout
	if strings.Count(runs, "for ansible") != 1 {
		t.Fatalf("one playbook is these runs:\n%s", runs)
	}

	for name, content := range map[string]string{"motd": "edited", "app.conf": "Port 9\nDebug no", "hosts": "a\n", "core": "k 9\r\n"} {
		c.Write(name, content)
	}
	c.must(os.RemoveAll(c.Path("new")))
	c.MustRun("ensure", "repair")
	c.play(tasksOfEveryRoute).wantAll("ok")

	c.MustRun("ensure", "undo", strings.Fields(runs)[0])
	for name, content := range before {
		c.wantFile(name, content)
	}
	c.wantNone("new")
	if claims := c.MustRun("ensure", "state", "list").Stdout; claims != "" {
		t.Errorf("these claims stay:\n%s", claims)
	}
}
