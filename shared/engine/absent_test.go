package engine_test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
)

func TestAbsenceIsRecordedWhereTheReleaseDoesNotLook(t *testing.T) {
	r := newRig(t)
	r.apply(line("f", "k 1"))
	r.want("made before it is needed", r.Exists(r.State+".absent"), false)
	r.apply(line("f", "bad", "state", "absent"), of("file", "gone", "state", "absent"))
	r.want("the state file has them", strings.Contains(r.Read(r.State), "absent") || strings.Contains(r.Read(r.State), "gone"), false)
	r.wantMode(r.State+".absent", 0o600)

	r.Release().MustRun("ensure", "line", "f", "other 2")
	inode := r.stat(r.State + ".absent").Ino
	r.apply(line("f", "k 2"))
	r.want("rewritten though unchanged", r.stat(r.State+".absent").Ino, inode)
	r.Write("gone", "back")
	r.Write("f", r.Read("f")+"bad\n")
	r.wantDrift("f", "gone")

	_, err := r.engine.Forget(t.Context(), engine.Selector{Paths: []string{r.Path("gone")}})
	r.must(err)
	r.wantDrift("f")
}

func TestRemovalOutlivesAFailureToRecordItsAbsence(t *testing.T) {
	r := newRig(t)
	r.Write("f", "")
	r.intercept(func(_, path string) error {
		if strings.Contains(path, "state.json") {
			return syscall.EROFS
		}
		return nil
	})
	report, err := r.try(of("file", "f", "state", "absent"))
	r.must(err)
	r.want("removed, with a warning", !r.Exists("f") && len(report.Warnings) == 1, true)
}

func TestEntryWrittenByHandOutlivesAnAbsentLine(t *testing.T) {
	r := newRig(t)
	r.Write(r.State, `{"resources": [{"path": "`+r.Write("f", "a\nbad\n")+`", "type": "file", "sha256": "`+strings.Repeat("0", 64)+`"}]}`)
	r.apply(line("f", "bad", "state", "absent"))
	r.Write("f", "edited\n")
	r.wantDrift("f")
}
