package builtin

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestTheInsideOfADirectoryAndDevicesAreNotClaimed(t *testing.T) {
	p := newPlay(t)
	p.Write("d/inside", "")
	p.quietly("file", args{"path": "d", "state": "directory", "mode": "0750", "recurse": true})
	for _, path := range []string{"/proc/version", "/sys/kernel", "/dev/null"} {
		p.observe("file", args{"path": path, "mode": "0666"}, "true")
		if strings.Contains(p.Read(p.State), path) {
			t.Errorf("%s is recorded", path)
		}
	}
	must(t, os.Chmod("d/inside", 0o600))
	p.wantDrift()
}

func TestClaimsFollowWithoutTheFileOfSizesAndTimes(t *testing.T) {
	p := newPlay(t)
	p.copy("a", "x\n")
	p.quietly("command", shell("echo one >>a"))
	must(t, os.Remove(p.State+".seen"))
	p.quietly("command", shell("echo two >>a"))
	p.wantDrift()
}

func TestOnlyTheModulesForFilesObeyTheApplyLock(t *testing.T) {
	p := newPlay(t)
	p.Write("f", "a\n")
	p.Write(p.State+".lock", "")
	for module, a := range map[string]args{
		"copy":        {"src": p.Write("upload", "b\n"), "dest": "f"},
		"lineinfile":  {"path": "f", "line": "b"},
		"blockinfile": {"path": "f", "block": "b"},
		"replace":     {"path": "f", "regexp": "a", "replace": "b"},
	} {
		if r := p.serve(module, a); r["failed"] != true || !strings.Contains(fmt.Sprint(r["msg"]), "lock") || p.Read("f") != "a\n" {
			t.Errorf("%s passed the lock: %v", module, r)
		}
	}
	if r := p.serve("command", shell("echo >made")); r["failed"] != nil || !p.Exists("made") {
		t.Errorf("a command was stopped: %v", r)
	}
}

func TestLargeAndUnusualTasksGoToAnsible(t *testing.T) {
	lab := useLab(t)
	must(t, os.Truncate(lab.Write("large", ""), 33<<20))
	must(t, os.Chmod(lab.Write("setuid", ""), 0o755|os.ModeSetuid))
	for i := range 2001 {
		lab.Write(fmt.Sprint("many/", i), "")
	}
	wantDeclined(t, "lineinfile", args{"path": "large", "line": "a"}, "too large")
	wantDeclined(t, "lineinfile", args{"path": "setuid", "line": "a"}, "special mode")
	wantDeclined(t, "file", args{"path": "many", "state": "absent"}, "too large")
	wantDeclined(t, "copy", args{"src": lab.Write("upload", ""), "dest": "new/dir/"}, "existing directory")
	wantDeclined(t, "command", shell("true", "creates", "many/*"), "pattern")
}
