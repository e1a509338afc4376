package engine_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

func TestWithNoStateThereIsNoPast(t *testing.T) {
	r := newRig(t)
	_, historyErr := r.engine.History(t.Context(), engine.HistoryQuery{})
	_, undoErr := r.engine.Undo(t.Context(), engine.Undo{})
	_, repairErr := r.engine.Repair(t.Context(), engine.Repair{})
	for _, err := range []error{historyErr, undoErr, repairErr} {
		if !errors.Is(err, state.ErrMissing) {
			t.Errorf("got %v", err)
		}
	}
	r.want("the state's folder is made", r.Exists(filepath.Dir(r.State)), false)
	r.history(engine.HistoryQuery{SetLimits: engine.HistoryLimits{Size: 1 << 20}})
}

// A power failure leaves an unsynced file short, or with zeros.
func TestATextThatACrashSpoiltIsNeverPutBack(t *testing.T) {
	for name, spoil := range map[string]func(text string) string{
		"empty": func(string) string { return "" },
		"short": func(text string) string { return text[:3] },
		"zeros": func(text string) string { return strings.Repeat("\x00", len(text)) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.Write("f", "first\n")
			r.run(file("f", "second\n"), file("g", "first\n"))
			texts, _ := filepath.Glob(r.State + ".history/text/*")
			for _, path := range texts {
				r.Write(path, spoil(r.Read(path)))
			}
			r.refuseUndo("its text was not kept", engine.Undo{})
			r.Write("g", "edited")
			r.want("failures", r.repair(engine.Repair{}), []string{"g: its text was not kept"})

			r.undo(engine.Undo{Run: r.run(file("f", "third\n"))})
			r.wantFile("f", "second\n")
		})
	}
}

func TestUndoDoesNotGuessPastADamagedRecord(t *testing.T) {
	r := newRig(t)
	log := r.State + ".history/runs.jsonl"
	cutLastRecord := func() { r.Write(log, r.Read(log)[:len(r.Read(log))-20]) }
	first := r.run(file("a", "1"))
	second := r.run(file("b", "1"))
	cutLastRecord()
	r.refuseUndo(first+" may not be the last run", engine.Undo{})
	r.refuseUndo("the record of run "+second+" is damaged", engine.Undo{Run: second})
	r.undo(engine.Undo{Run: first})

	third := r.run(file("c", "1"))
	r.apply(file("d", "1"))
	cutLastRecord()
	r.refuseUndo("a part of its record is damaged", engine.Undo{Run: third})
	r.undo(engine.Undo{Run: third, Partial: true})
	r.want("the folder", r.names(), []string{"b", "d"})
}

func TestTheHistoryOfAKilledRunIsWhatItDid(t *testing.T) {
	for at, killed := int64(1), true; killed; at++ {
		r := newRig(t)
		r.run(line("a", "k 1"), line("b", "k 1"), file("secret", "MARKER"))
		before := r.contents()
		killed = r.kill(doomed{At: at, Request: r.request(line("a", "k 2"), line("b", "k 2"), file("secret", "MARKER", "sensitive", true))})
		r.run(file("later", ""))

		if strings.Contains(r.Read(r.State), "sensitive") && strings.Contains(r.historyBytes(), "MARKER") {
			t.Errorf("killed at %d: the secret is kept", at)
		}
		for _, name := range []string{"a", "b"} {
			written := r.Read(name)
			runs := r.history(engine.HistoryQuery{Paths: []string{r.Path(name)}}).Runs
			r.want("a second run of "+name+" is listed", len(runs) == 2, written == "k 2\n")
			r.must(os.Remove(r.Path(name)))
			r.want("failures", r.repair(engine.Repair{}), []string(nil))
			r.wantFile(name, written)
		}
		if runs := r.history(engine.HistoryQuery{}).Runs; len(runs) == 5 {
			r.undo(engine.Undo{Run: runs[1].ID})
			r.remove("later")
			r.want("the folder", r.contents(), before)
		}
	}
}

func TestUndoKnowsThatTheLastWriteWasNotLogged(t *testing.T) {
	r := newRig(t)
	log := r.State + ".history/runs.jsonl"
	first := r.run(file("a", "1"))
	r.must(os.Rename(log, log+".aside"))
	r.must(os.Mkdir(log, 0o700))
	r.configure(engine.Config{})
	r.apply(file("b", "1"))
	r.must(errors.Join(os.Remove(log), os.Rename(log+".aside", log)))
	r.refuseUndo(first+" may not be the last run", engine.Undo{})

	r.run(file("c", "1"))
	r.undo(engine.Undo{})
	r.want("the folder", r.names(), []string{"a", "b"})
}
