package builtin

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// A play runs tasks that are recorded.
type play struct {
	*testlab.Lab
	t        *testing.T
	settings Settings
	host     *engine.Engine
}

func newPlay(t *testing.T) *play {
	p := &play{Lab: useLab(t), t: t, settings: Settings{Record: true}}
	var err error
	p.host, err = engine.New(engine.Config{Manager: "terraform"})
	must(t, err)
	return p
}

func (p *play) serve(module string, a args) result {
	p.t.Helper()
	output, declined := Serve(p.t.Context(), taskOf(module, a, p.settings))
	if declined != "" {
		p.t.Fatalf("%s %v was declined: %s", module, a, declined)
	}
	return decode(p.t, output)
}

// quietly serves a task that must neither fail nor warn.
func (p *play) quietly(module string, a args) {
	p.t.Helper()
	if r := p.serve(module, a); r["failed"] != nil || r["warnings"] != nil {
		p.t.Errorf("%s %v: %v %v", module, a, r["msg"], r["warnings"])
	}
}

// observe stands in for a module that Ansible runs itself.
func (p *play) observe(module string, a args, script string) string {
	after := Observe(p.t.Context(), taskOf(module, a, p.settings))
	p.MustRun("/bin/sh", "-ec", script)
	return string(after([]byte("noise\r\n{\"changed\": true, \"warnings\": [\"its own\"]}\r\n")))
}

func (p *play) copy(dest, content string) {
	p.t.Helper()
	p.quietly("copy", args{"src": p.Write(p.Home+"/upload", content), "dest": dest, "mode": "0644"})
}

// wantDrift checks, strictly, for findings of exactly these paths.
func (p *play) wantDrift(names ...string) {
	p.t.Helper()
	report, err := p.host.Drift(p.t.Context(), drift.Query{Strict: true})
	must(p.t, err)
	got := strings.ReplaceAll(strings.Join(report.Paths(drift.Drifted), " "), p.Dir+"/", "")
	if want := strings.Join(names, " "); got != want || len(report.Paths(drift.Unchecked)) > 0 {
		p.t.Errorf("drift names %q, want %q: %v", got, want, report.Entries)
	}
}

func TestWhatARunLeavesIsRecordedChangedOrNot(t *testing.T) {
	for _, recordedRun := range []int{1, 2} {
		p := newPlay(t)
		for _, name := range []string{"block", "keyed", "mode", "other", "replaced", "revoked", "twice"} {
			p.Write(name, "a 1\nb 1\nb 1\n")
		}
		p.Write("copied", "same\n")
		for run := 1; run <= recordedRun; run++ {
			p.settings.Record = run == recordedRun
			p.quietly("file", args{"dest": "copied", "state": "file", "_original_basename": "x"})
			p.quietly("file", args{"path": "dir", "state": "directory", "mode": "0750"})
			p.quietly("file", args{"path": "link", "src": "dir", "state": "link"})
			p.quietly("file", args{"path": "mode", "mode": "go-r"})
			p.quietly("file", args{"path": "gone", "state": "absent"})
			p.quietly("lineinfile", args{"path": "keyed", "regexp": "^a ", "line": "a 2"})
			p.quietly("lineinfile", args{"path": "other", "line": "c 1"})
			p.quietly("lineinfile", args{"path": "twice", "line": "b 1"})
			p.quietly("lineinfile", args{"path": "revoked", "regexp": "^a ", "state": "absent"})
			p.quietly("blockinfile", args{"path": "block", "block": "x"})
			p.quietly("replace", args{"path": "replaced", "regexp": "1", "replace": "2"})
		}
		p.wantDrift()
		p.MustRun("/bin/sh", "-ec", `echo x >>copied; chmod 755 dir; ln -sfn other link; chmod 644 mode; : >gone; echo a 3 >>keyed
			: >other; : >twice; echo a 1 >>revoked; : >block; echo 1 >>replaced`)
		p.wantDrift("block", "copied", "dir", "gone", "keyed", "link", "mode", "other", "replaced", "revoked", "twice")
	}
}

func TestALinkInAPathsPlaceLeavesTheClaimsOfItsTarget(t *testing.T) {
	p := newPlay(t)
	p.MustRun("mkdir", "old", "new")
	for _, name := range []string{"a", "b", "c", "replaced", "by command", "old/conf", "new/conf"} {
		p.copy(name, name)
	}
	p.quietly("file", args{"path": "removed", "state": "absent"})
	p.quietly("file", args{"path": "removed", "state": "link", "src": "a"})
	p.observe("file", args{"path": "replaced", "state": "link", "src": "b", "force": true}, "ln -sf b replaced")
	p.quietly("command", shell("ln -sf c 'by command'; rm -r old; ln -s new old"))
	p.wantDrift()
	p.MustRun("/bin/sh", "-c", "for f in a b c new/conf; do echo edit >$f; done")
	p.wantDrift("a", "b", "c", "new/conf")
}

func TestWhatANoLogCommandWritesIsNeverKept(t *testing.T) {
	p := newPlay(t)
	p.copy("whole", "password changeme\n")
	p.Write("part", "password changeme\n")
	p.quietly("lineinfile", args{"path": "part", "line": "a 1"})
	p.quietly("command", shell("sed -i s/changeme/MARKER/ whole part", "_ansible_no_log", true))
	p.quietly("file", args{"path": "link", "state": "link", "src": "/MARKER", "force": true, "follow": false, "_ansible_no_log": true})
	for _, name := range []string{"whole", "part"} {
		p.quietly("lineinfile", args{"path": name, "line": "b 1"})
	}
	p.wantDrift()
	if out := p.Run("grep", "-r", "MARKER", filepath.Dir(p.State)); out.Code != 1 {
		t.Errorf("the secret is kept:\n%s", out)
	}
}

func TestLaterTasksUpdateTheClaims(t *testing.T) {
	p := newPlay(t)
	p.quietly("file", args{"path": "d/sub", "state": "directory", "mode": "0755"})
	for _, name := range []string{"a", "b", "c", "e", "d/sub/f", "g", "h"} {
		p.copy(name, "x 1\n")
	}
	p.quietly("lineinfile", args{"path": "a", "line": "y 1"})
	p.quietly("lineinfile", args{"path": "a", "search_string": "y ", "line": "y 2"})
	p.quietly("lineinfile", args{"path": "./part", "line": "y 1", "create": true})
	p.quietly("lineinfile", args{"path": "part", "line": "z 1", "_ansible_no_log": true})
	p.quietly("lineinfile", args{"path": "part", "line": "w 1", "_ansible_no_log": true})
	p.quietly("file", args{"path": "b", "mode": "0600"})
	p.quietly("file", args{"path": "d", "state": "absent"})
	p.quietly("command", shell("echo more >>c; rm e; mkdir e d; sed -i /z/d part"))
	for _, name := range []string{"back", "parent"} {
		p.quietly("file", args{"path": name, "state": "absent"})
	}
	p.quietly("command", shell("echo >back"))
	p.quietly("lineinfile", args{"path": "parent/f", "line": "a", "create": true})
	p.quietly("lineinfile", args{"path": "parent/f", "regexp": "^a", "state": "absent"})
	p.quietly("lineinfile", args{"path": "parent/f", "line": "a 2"})
	p.observe("ini_file", args{"path": "g"}, "echo more >>g; rm h")
	p.wantDrift()

	p.MustRun("/bin/sh", "-ec", "for f in a b c g; do echo edit >>$f; done; sed -i /w/d part")
	p.wantDrift("a", "b", "c", "g", "part")
}

func TestATaskAcceptsNoEditThatItDidNotMake(t *testing.T) {
	p := newPlay(t)
	for _, name := range []string{"a", "b", "c"} {
		p.copy(name, "x 1\n")
	}
	p.quietly("lineinfile", args{"path": "./part", "line": "y 1", "create": true})
	p.quietly("command", shell("true"))
	p.MustRun("/bin/sh", "-ec", "for f in a b c part; do echo by hand >>$f; done")
	p.quietly("lineinfile", args{"path": "a", "line": "y 1"})
	p.quietly("command", shell("echo more >>b"))
	p.quietly("replace", args{"path": "c", "regexp": "nothing"})
	p.quietly("lineinfile", args{"path": "part", "line": "z 1"})
	p.wantDrift("a", "b", "c", "part")
	p.copy("a", "x 1\n")
	p.wantDrift("b", "c", "part")
}

func TestATaskThatAnsibleRanIsRecorded(t *testing.T) {
	p := newPlay(t)
	output := p.observe("lineinfile", args{"path": "f", "line": "a", "backup": true, "setype": "x"}, "echo a >f")
	if want := "noise\r\n{\"changed\": true, \"warnings\": [\"its own\"]}\r\n"; output != want {
		t.Errorf("the output became %q", output)
	}
	p.observe("copy", args{"src": "upload", "dest": "g", "validate": "true %s"}, "echo a >g")
	p.wantDrift()
	p.MustRun("/bin/sh", "-c", ": >f; : >g")
	p.wantDrift("f", "g")
}

func TestWhatIsNeverRecorded(t *testing.T) {
	p := newPlay(t)
	p.settings.Exclude = []string{"*.log", p.Path("cache")}
	for _, name := range []string{"app.log", "cache/deep", ".ansible/tmp/x", "ansible-tmp-1-2/x", "ansible.k3_9xz0abuild", "scratch/x"} {
		p.quietly("file", args{"path": name, "state": "directory", "_ansible_tmpdir": p.Path("scratch") + "/"})
	}
	p.quietly("file", args{"path": "cache", "state": "directory", "_ansible_check_mode": true})
	p.quietly("copy", args{"src": p.Write("upload", "x"), "dest": "once", "force": false})
	if Observe(t.Context(), taskOf("file", args{"_ansible_check_mode": true}, p.settings)) != nil || p.Exists(p.State) {
		t.Fatalf("something was recorded:\n%s", p.Read(p.State))
	}

	p.Write("f", "old hunter2\n")
	for module, a := range map[string]args{
		"lineinfile": {"line": "hunter2 x", "regexp": "hunter2"}, "blockinfile": {"block": "hunter2", "marker": "# {mark} hunter2"},
	} {
		a["path"], a["_ansible_no_log"] = "f", true
		p.quietly(module, a)
	}
	p.quietly("lineinfile", args{"path": "f", "line": "# hunter2", "state": "absent", "_ansible_no_log": true})
	p.Write("f", "")
	p.quietly("command", shell("true"))
	p.wantDrift("f")
	if out := p.Run("/bin/grep", "-r", "hunter2", p.Path("../state")); out.Code != 1 {
		t.Errorf("the secret is recorded: %s", out)
	}
}

func TestBreakingAnothersClaim(t *testing.T) {
	p := newPlay(t)
	terraform := func() {
		_, err := p.host.Apply(t.Context(), engine.Request{Specs: kind.List{&kind.Line{Common: kind.Common{Path: "f", Takeover: true}, Line: "Port 22"}}})
		must(t, err)
	}
	breaking := args{"path": "f", "regexp": "^Port", "line": "Port 2222"}
	want := func(r result, field string, failed any, content string) {
		t.Helper()
		if said := fmt.Sprint(r[field]); !strings.Contains(said, "terraform") || !strings.Contains(said, p.Path("f")) || r["failed"] != failed || p.Read("f") != content {
			t.Errorf("%s: %s; failed: %v; the file holds %q", field, said, r["failed"], p.Read("f"))
		}
	}
	terraform()
	p.quietly("lineinfile", args{"path": "f", "line": "b"})
	p.wantDrift()

	p.settings.OnConflict = "fail"
	want(p.serve("lineinfile", breaking), "msg", true, "Port 22\nb\n")
	want(p.serve("command", shell("echo b >f")), "msg", true, "b\n")
	terraform()

	p.settings.OnConflict = "warn"
	r := p.serve("lineinfile", breaking)
	want(r, "warnings", nil, "b\nPort 2222\n")
	if warnings := r["warnings"].([]any); len(warnings) != 1 {
		t.Errorf("the warnings are %q", warnings)
	}
	want(p.serve("lineinfile", breaking), "warnings", nil, "b\nPort 2222\n")
	p.wantDrift("f")
	terraform()
	if output := p.observe("ini_file", args{}, ": >f"); !strings.Contains(output, `["its own","this task broke terraform's line`) {
		t.Errorf("the output is %s", output)
	}
}

func TestFailingToRecordIsAWarning(t *testing.T) {
	p := newPlay(t)
	p.Write(p.State, "damaged")
	r := p.serve("file", args{"path": "d", "state": "directory"})
	if r["changed"] != true || !p.Exists("d") || !strings.Contains(fmt.Sprint(r["warnings"]), p.State) || p.Read(p.State) != "damaged" {
		t.Errorf("the result is %v", r)
	}
}

func TestTheApplyLockIsObeyed(t *testing.T) {
	p := newPlay(t)
	lease, err := p.host.Lock(t.Context(), "holder")
	must(t, err)
	for _, state := range []string{"directory", "touch"} { // the second would go to Ansible's module
		if r := p.serve("file", args{"path": "d", "state": state}); r["failed"] != true || !strings.Contains(fmt.Sprint(r["msg"]), "holder") || p.Exists("d") {
			t.Errorf("%s under the lock: %v", state, r)
		}
	}
	p.quietly("file", args{"path": "d", "state": "directory", "_ansible_check_mode": true})
	p.settings.LockID = lease.ID
	p.quietly("file", args{"path": "d", "state": "directory"})
	must(t, lease.Release())
}

func TestAnEditWaitsForTheLinkOfAnotherWriteToGo(t *testing.T) {
	p := newPlay(t)
	p.Write("f", "")
	defer func(usual time.Duration) { linkedFor = usual }(linkedFor)
	linkedFor = 10 * time.Second // so that a busy machine makes no difference
	must(t, os.Link("f", "undo"))
	time.AfterFunc(100*time.Millisecond, func() { _ = os.Remove(p.Path("undo")) })
	p.quietly("lineinfile", args{"path": "f", "line": "a"})
	if text := p.Read("f"); text != "a\n" {
		t.Errorf("the file holds %q", text)
	}
}

func TestConcurrentEditsLoseNoLine(t *testing.T) {
	p := newPlay(t)
	p.Write("f", "")
	var tasks sync.WaitGroup
	for i := range 12 {
		tasks.Go(func() { p.quietly("lineinfile", args{"path": "f", "line": fmt.Sprint("line ", i)}) })
	}
	tasks.Wait()
	if data, _ := os.ReadFile("f"); strings.Count(string(data), "\n") != 12 {
		t.Errorf("the file holds:\n%s", data)
	}
}
