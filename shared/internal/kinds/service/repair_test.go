package service_test

import (
	"os"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestRepairPutsAUnitAsRecorded(t *testing.T) {
	r := newRig(t)
	r.Write(r.Home+"/.local/share/systemd/user/vendor.service", r.unitText())
	r.ensure(0, "changed", "service app --running --enabled --manager site")
	r.ensure(0, "changed", "service vendor --scope user --running=false --masked")
	r.ensure(0, "changed", "command once --creates made -- touch made")
	r.ensure(0, "changed=0 left=0", "repair")

	r.Ctl("stop", "app")
	r.Ctl("disable", "app")
	r.Ctl("unmask", "vendor")
	r.Ctl("start", "vendor")
	r.ensure(3, "would be repaired service:app.service: enabled, started changed=1 left=0", "repair --manager site --check")
	r.ensure(2, "ensure:", "lock run -- env -u ENSURE_LOCK_ID "+testlab.Built(t, "ensure")+" repair")
	r.wantUnit("inactive disabled")
	r.ensure(0, "repaired service:app.service: enabled, started changed=1 left=0", "repair app.service")
	r.wantUnit("active enabled")

	r.ensure(1, "only acted on service:app.service (enabled, started), which cannot be taken back", "undo")

	if err := os.Remove(r.Path("made")); err != nil {
		t.Fatal(err)
	}
	r.ensure(1, "is missing; apply its configuration again repaired service:user/vendor.service: stopped, masked changed=1 left=1", "repair")
	if r.Exists("made") {
		t.Error("a repair ran a command")
	}
}

func TestRepairShowsAUnitOnlyRepairedFiles(t *testing.T) {
	r := newRig(t)
	r.ensure(0, "changed", "file app.conf two")
	r.ensure(0, "changed", "service app --running --watch app.conf --on-change reload")
	r.wantLog("start:two")

	r.Write("app.conf", "unread")
	r.ensure(3, "changed=1 left=0", "repair --check")
	r.ensure(0, "changed=1 left=0", "repair")
	r.wantLog("")

	r.Write("app.conf", "read")
	r.Ctl("restart", "app")
	r.ensure(3, "would be repaired service:app.service: reloaded for", "repair app.conf --check")
	r.ensure(0, "repaired service:app.service: reloaded for", "repair app.conf")
	r.wantLog("start:read reload:two")
	r.ensure(0, "drifted=0", "drift")

	out := r.ensure(0, "service:app.service watches a file that this changes", "undo")
	r.want(out, 0, "the run also acted on service:app.service")
	r.MustRun("ensure", "history", "app.conf", "--forget")
	r.ensure(1, "it watches "+r.Path("app.conf")+", which was not repaired", "repair")
	r.wantLog("")
}

func TestARecordChoosesNoVerbAndNoPattern(t *testing.T) {
	r := newRig(t)
	r.ensure(0, "changed", "service app --running --watch app.conf")
	records := r.Read(r.State + ".actions")
	r.Write("app.conf", "two")

	r.Write(r.State+".actions", strings.Replace(records, `"app.service"`, `"app*"`, 1))
	r.ensure(1, "is not the name of one unit", "repair")
	r.Write(r.State+".actions", strings.Replace(records, `"restart"`, `"stop"`, 1))
	r.ensure(0, "restarted for", "repair")
	r.wantLog("start:one start:two")
}
