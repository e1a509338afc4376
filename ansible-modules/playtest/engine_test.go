package playtest

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const everyKind = `
- {name: dir, ensure.core.dir: {path: "{{ work }}/out/dir", mode: 0750}}
- {name: file, ensure.core.file: {path: "{{ work }}/out/edited", content: "one\n"}}
- {name: second file, ensure.core.file: {path: "{{ work }}/out/deleted", content: "two\n"}}
- {name: line, ensure.core.line: {path: "{{ work }}/out/conf", line: Port 22}}
- {name: block, ensure.core.block: {path: "{{ work }}/out/hosts", name: web, content: "web1\n"}}
- {name: mode, ensure.core.mode: {path: "{{ work }}/out/hosts", mode: 0600}}
- {name: link, ensure.core.link: {path: "{{ work }}/out/link", target: dir}}
- {name: tree, ensure.core.tree: {path: "{{ work }}/out/site", source: site}}
`

func (r recording) wantAll(status string) {
	r.t.Helper()
	if len(r.outcomes) == 0 {
		r.t.Fatalf("no task ran:\n%s", r.output)
	}
	for _, o := range r.outcomes {
		r.want(o.Name, status)
	}
}

func TestCheckApplyDriftAndRepair(t *testing.T) {
	c := newController(t)
	c.overSSH()
	c.Write("site/index", "page\n")
	const drift = "\n- {name: drift, ensure.core.drift: }"

	r := c.play(everyKind, "--check", "--diff")
	r.wantAll("changed")
	r.wantOutput("+one", "+Port 22", "+web1", "+page")
	c.wantNone("out")
	c.wantNone(filepath.Dir(c.State))

	r = c.play(`
- {name: drift, ensure.core.drift: , ignore_errors: true}
- {name: empty, ensure.core.drift: {allow_empty: true}}` + everyKind)
	r.wantOutput("nothing is tracked")
	r.want("empty", "ok").gave("tracked", "0").gave("drifted", "false")
	r.want("drift", "failed")
	r.outcomes = r.outcomes[2:]
	r.wantAll("changed")

	r = c.play(everyKind + drift)
	r.wantAll("ok")
	r.want("drift", "ok").took(1).gave("tracked", "8").gave("paths", "[]")

	c.Write("out/edited", "by hand\n")
	c.Write("out/conf", "# gone\n")
	c.must(os.Remove(c.Path("out/deleted")))
	c.must(os.Chmod(c.Path("out/hosts"), 0o666))
	r = c.play(drift+everyKind+"- {name: repaired, ensure.core.drift: }", "--diff")
	r.want("drift", "ok").gave("drifted", "true").
		gave("paths", fmt.Sprint([]string{c.Path("out/conf"), c.Path("out/deleted"), c.Path("out/edited"), c.Path("out/hosts")}))
	r.want("repaired", "ok").gave("drifted", "false")
	r.wantOutput("-by hand")
}

func TestStateFilesLocksAndClaims(t *testing.T) {
	c := newController(t)
	c.overSSH()
	c.Write("by-hand.json", fmt.Sprintf(`{"applied_at": "2026-12-25T09:00:00Z", "resources": [
  {"path": %q, "type": "file", "sha256": "%x"}, {"path": %q, "type": "file", "sha256": "%[2]x"}]}`,
		c.Write("kept", "a"), sha256.Sum256([]byte("a")), c.Write("edited", "b")))
	c.Write("damaged.json", "{")
	c.Write("locked.json.lock", "")

	r := c.play(`
- {name: hand-written, ensure.core.drift: {state_file: "{{ work }}/by-hand.json"}}
- {name: filtered, ensure.core.drift: {state_file: "{{ work }}/by-hand.json", path: "{{ work }}/kept"}}
- {name: damaged, ensure.core.drift: {state_file: "{{ work }}/damaged.json"}}
- {name: locked, ensure.core.dir: {path: "{{ work }}/d", state_file: "{{ work }}/locked.json"}}
- {name: theirs, ensure.core.line: {path: "{{ work }}/conf", line: Port 22, manager: terraform}}
- {name: conflict, ensure.core.line: &ours {path: "{{ work }}/conf", line: Port 2222}}
- {name: takeover, ensure.core.line: {<<: *ours, takeover: true}}
- {name: forget, ensure.core.line: {<<: *ours, state: forgotten}}
- {name: forgotten, ensure.core.drift: }
`)
	r.want("hand-written", "ok").gave("tracked", "2").gave("paths", "["+c.Path("edited")+"]")
	r.want("filtered", "ok").gave("tracked", "1").gave("drifted", "false")
	r.want("damaged", "failed").said("damaged.json")
	r.want("locked", "failed").said("lock", c.Path("locked.json.lock"))
	r.want("conflict", "failed").said("terraform", "takeover")
	r.want("takeover", "changed").gave("replaced", "[Port 22]")
	r.want("forgotten", "ok").gave("tracked", "0")
	c.wantFile("conf", "Port 2222\n")
	c.wantFile("locked.json.lock", "")
	c.wantNone("d")
	c.wantNone(c.State + ".lock")
}

func TestASecretIsInNoOutputLogOrStateFile(t *testing.T) {
	const secret = "MARKER-7f3a"
	eachCore(t, func(t *testing.T, c *controller) {
		c.overSSH()
		c.Setenv("ANSIBLE_LOG_PATH", c.Path("ansible.log"))
		c.Write("group_vars/all.yml", "secret: "+secret)
		c.Write("secrets/key", secret)
		c.script("reject", `cat "$1" >&2; exit 1`)

		var tasks string
		want := map[string]string{}
		for way, option := range map[string]string{"no_log": "", "sensitive": "sensitive: true"} {
			c.Write(way+"/replace", "token "+secret+"-old\n")
			c.Write(way+"/warn", "token "+secret+"\ntoken "+secret+"-old\n")
			c.Write(way+"/ambiguous", "token "+secret+"-1\ntoken "+secret+"-2\n")
			for _, task := range [][3]string{
				{"file", "changed", `file: {content: "{{ secret }}", %s}`},
				{"source", "changed", `file: {source: secrets/key, %s}`},
				{"tree", "changed", `tree: {source: secrets, %s}`},
				{"block", "changed", `block: {name: b, content: "{{ secret }}", %s}`},
				{"bare", "changed", `line: {line: "{{ secret }}", %s}`},
				{"replace", "changed", `line: {line: "token {{ secret }}", %s}`},
				{"warn", "ok", `line: {line: "token {{ secret }}", %s}`},
				{"batch", "changed", `batch: {resources: [{kind: line, line: "a {{ secret }}", %s}]}`},
				{"ambiguous", "failed", `line: {line: "token {{ secret }}", %s}`},
				{"two lines", "failed", `line: {line: "{{ secret }}\nmore", %s}`},
				{"rejected", "failed", `file: {content: "{{ secret }}", validate: "{{ work }}/reject %%s", %s}`},
			} {
				name := way + "/" + task[0]
				want[name] = task[1]
				tasks += fmt.Sprintf("\n- name: %s\n  no_log: %v\n  ensure.core."+task[2], name, way == "no_log", `path: "{{ work }}/`+name+`", `+option)
			}
		}
		r := c.play(tasks+"\n- raw: echo more >>{{ work }}/no_log/file\n- {name: drift, ensure.core.drift: }", "--diff", "-vvv")
		for name, status := range want {
			r.want(name, status)
		}
		r.want("drift", "ok").gave("drifted", "true")
		c.wantFile("no_log/source", secret)

		for place, text := range map[string]string{"output": r.output, "log": c.Read("ansible.log"), "state": c.Read(c.State), "sshd's log": c.sshd.Log()} {
			if at := strings.Index(strings.ToUpper(text), strings.ToUpper(secret)); at >= 0 {
				t.Errorf("the %s holds the secret: %.600s", place, text[max(0, at-300):])
			}
		}
	})
}
