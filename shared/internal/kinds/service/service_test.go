package service_test

import (
	"os"
	"strings"
	"testing"
	"time"
)

func TestEachSwitchIsEnsuredOnlyIfGiven(t *testing.T) {
	r := newRig(t)
	r.ensure(3, "changed app: enabled, started", "service app --running --enabled --check")
	r.wantUnit("inactive disabled")
	r.ensure(0, "changed", "service app --enabled")
	r.wantUnit("inactive enabled")
	r.ensure(0, "app: started", "service app --running")
	if out := r.ensure(0, "unchanged", "service app.service --running --enabled"); out.Stderr != "" {
		t.Errorf("an ordinary run said: %s", out.Stderr)
	}
	r.ensure(0, "tracked=1 drifted=0", "drift")
	r.ensure(0, "service:app.service cli service", "state list")

	r.Ctl("stop", "app")
	if err := os.Remove(r.Units + "/default.target.wants/app.service"); err != nil {
		t.Fatal(err)
	}
	r.ensure(3, "service:app.service: stopped; disabled (cli)", "drift")
	r.ensure(1, "cli wants running to be true; use --takeover", "service app --running=false --manager other")
	r.ensure(0, "unchanged", "service app --running=false --manager other --takeover")
	r.ensure(0, "service:app.service", "state forget app.service --manager cli")
	r.ensure(0, "tracked=1 drifted=0", "drift --manager other")
}

func TestMasking(t *testing.T) {
	r := newRig(t)
	r.Write(r.Home+"/.local/share/systemd/user/vendor.service", r.unitText())
	const vendor = "service vendor --scope user "
	r.ensure(0, "enabled, started", vendor+"--running --enabled")
	r.ensure(0, "disabled, stopped, masked", vendor+"--running=false --enabled=false --masked")
	r.ensure(0, "unchanged", vendor+"--running=false --enabled=false --masked")
	r.ensure(0, "drifted=0", "drift")
	r.ensure(1, "it is masked; use --masked=false", vendor+"--running")
	r.ensure(3, "unmasked, enabled, started", vendor+"--running --enabled --masked=false --check")
	r.ensure(0, "unmasked, enabled, started", vendor+"--running --enabled --masked=false")

	r.Unit("vendor.service", r.unitText()) // which overrides the vendor's
	r.ensure(3, "its unit files have changed", "drift")
	r.ensure(0, "manager reloaded", vendor+"--running")
	r.ensure(0, "unchanged", vendor+"--running")
}

func TestAChangeIsSeenOnceHoweverItCame(t *testing.T) {
	r := newRig(t)
	r.Write("conf.d/a", "a")
	const app = "service app --running --watch app.conf --watch conf.d"
	r.ensure(0, "changed app: started", app)
	r.wantLog("start:one")

	r.Write("app.conf", "one") // the same content, with a later time
	r.MustRun("chmod", "600", "app.conf")
	r.ensure(0, "unchanged", app)

	r.Write("app.conf", "two")
	r.Write("conf.d/deep/b", "b")
	r.ensure(3, "has not seen the change to "+r.Path("app.conf")+", "+r.Path("conf.d"), "drift --path conf.d")
	r.ensure(3, "restarted for", app+" --check")
	r.wantLog("")
	r.ensure(0, "restarted for", app)
	r.ensure(0, "unchanged", app)
	r.wantLog("start:two")

	r.Write("elsewhere", "x")
	r.MustRun("ln", "-s", "../elsewhere", "conf.d/link")
	r.MustRun("ln", "-s", ".", "conf.d/loop")
	r.ensure(0, "reloaded for", app+" --on-change reload")
	r.Write("elsewhere", "y")
	r.ensure(0, "reloaded for", app+" --on-change reload")
	r.MustRun("rm", "conf.d/a")
	r.ensure(0, "reloaded for", app+" --on-change reload")
	r.ensure(0, "unchanged", app+" --on-change reload")
	r.wantLog("reload:two reload:two reload:two")
}

func TestTimesDecideWhatAStartByHandHasSeen(t *testing.T) {
	r := newRig(t)
	const app = "service app --watch app.conf"
	r.ensure(0, "unchanged", app+" --record=false") // a stopped unit is not started
	r.Ctl("start", "app")
	r.ensure(0, "unchanged", app+" --record=false")
	r.Write("app.conf", "two")
	r.ensure(0, "restarted", app)
	r.wantLog("start:one start:two")

	r.Write("app.conf", "by-hand")
	r.Ctl("restart", "app")
	r.ensure(0, "drifted=0", "drift")
	r.Write("app.conf", "two") // what is recorded, but not what runs
	r.ensure(0, "restarted", app)
	r.wantLog("start:by-hand start:two")

	r.Write("app.conf", "by-hand")
	r.Ctl("reload", "app")
	r.ensure(3, "has not seen the change", "drift")
	r.Write("app.conf", "two")
	r.ensure(0, "restarted", app)

	r.Ctl("restart", "app")
	lastYear := time.Now().AddDate(-1, 0, 0)
	if err := os.Chtimes(r.Write("app.conf", "copied-with-its-time"), lastYear, lastYear); err != nil {
		t.Fatal(err)
	}
	r.ensure(0, "restarted", app)
}

func TestAReloadOutlivesAFailedOrKilledRun(t *testing.T) {
	r := newRig(t)
	site := func(content, script string) {
		r.Write("site.yml", `resources:
- {kind: file, path: app.conf, content: `+content+`}
- {kind: command, name: between, shell: '`+script+`', triggers: `+content+`}
- {kind: service, name: app, running: true, watch: app.conf, on_change: reload}`)
	}
	site("one", "true")
	r.ensure(0, "changed=2", "apply site.yml")
	r.wantLog("start:one")
	for content, script := range map[string]string{"failed": "exit 1", "killed": "kill -9 $PPID"} {
		site(content, script)
		r.ensure(3, "changed service app: reloaded", "apply site.yml --check")
		if out := r.Run("ensure", "apply", "site.yml"); out.Code == 0 {
			t.Fatalf("the run was not %s:\n%s", content, out)
		}
		r.ensure(3, "has not seen the change", "drift")
		site(content, "true")
		r.ensure(0, "unchanged file app.conf", "apply site.yml")
		r.wantLog("reload:" + content)
		r.ensure(0, "drifted=0", "drift")
	}
}

func TestAUnitThatDoesNotComeUpKeepsItsDebt(t *testing.T) {
	r := newRig(t)
	const app = "service app --scope user --watch app.conf"
	r.Ctl("start", "app")
	r.Write("app.conf", "bad")
	for range 2 {
		r.ensure(1, "status=1/FAILURE", app+" --on-change reload")
	}
	r.ensure(1, "Active: failed", app)
	r.MustRun("journalctl", "--sync")
	r.ensure(1, "cannot parse app.conf", app)
	r.ensure(3, "failed; has not seen the change", "drift")
	r.Write("app.conf", "one")
	r.ensure(0, "restarted", app)
	r.wantLog("start:one start:one")

	r.Unit("brief.service", "[Service]\nExecStart=/bin/false\n")
	r.ensure(1, "the unit did not stay up", "service brief --running")
}

func TestOneRestartServesEveryManager(t *testing.T) {
	r := newRig(t)
	r.Write("other.conf", "a")
	const first, second = "service app --running --watch app.conf --on-change reload", "service app --watch other.conf --manager second"
	r.ensure(0, "started", first)
	r.ensure(0, "unchanged", second)
	r.Write("app.conf", "two")
	r.Write("other.conf", "b")
	r.ensure(0, "restarted", second)
	r.ensure(0, "unchanged", first)

	r.Write("app.conf", "three")
	r.Write("other.conf", "c")
	r.ensure(0, "reloaded", first)
	r.ensure(0, "restarted", second) // which a reload does not serve for
}

func TestTheManagerReadsChangedUnitFiles(t *testing.T) {
	r := newRig(t)
	r.ensure(3, "unless an earlier step brings it", "service new --running --check")
	r.ensure(1, "systemd knows no such unit", "service new --running")
	r.Unit("new.service", "[Service]\nExecStart=/bin/sleep infinity\n")
	r.ensure(1, "no [Install] section", "service new --running --enabled")
	r.ensure(1, "no way to reload", "service new --running --watch app.conf --on-change reload")
	r.ensure(0, "started", "service new --running")

	for _, value := range []string{"A=1", "A=2"} {
		r.Write("site.yml", `resources:
- {kind: file, path: ~/.config/systemd/user/new.service.d/a.conf, content: "[Service]\nEnvironment=`+value+`\n"}
- {kind: service, name: new, watch: ~/.config/systemd/user/new.service.d}`)
		r.ensure(3, "manager reloaded, restarted", "apply site.yml --check")
		r.ensure(0, "manager reloaded, restarted", "apply site.yml")
		if got := r.MustRun("cat", "/proc/"+r.Show("new", "MainPID")+"/environ").Stdout; !strings.Contains(got, value) {
			t.Errorf("the unit runs without %s", value)
		}
	}
}

func TestRefusals(t *testing.T) {
	r := newRig(t)
	r.ensure(1, "expected one unit", "service ap* --running")
	r.ensure(1, "nothing is asked of the unit", "service app")
	r.ensure(1, "a masked unit cannot be started", "service app --masked --running")
	r.ensure(1, "rules out --record=false", "service app --watch app.conf --on-change reload --record=false")
	r.ensure(0, "which does not exist", "service app --watch typo.conf")
	r.Write(r.State+".lock", "someone's")
	r.ensure(2, "locked", "service app --running")
	r.wantUnit("inactive disabled")

	r.MustRun("rm", "-d", r.State+".lock", "/run/systemd/system") // of the lab's own /run
	r.ensure(1, "does not run systemd", "service app --running")
	r.ensure(1, "not checked: this host does not run systemd", "drift")
}
