package engine_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
)

// run applies specs as a run of their own, and returns its ID.
func (r *rig) run(specs ...spec) string {
	r.t.Helper()
	r.configure(engine.Config{})
	r.apply(specs...)
	runs := r.history(engine.HistoryQuery{}).Runs
	return runs[len(runs)-1].ID
}

func (r *rig) history(query engine.HistoryQuery) engine.History {
	r.t.Helper()
	history, err := r.engine.History(r.t.Context(), query)
	r.must(err)
	return history
}

// historyBytes is all that the history's files hold.
func (r *rig) historyBytes() (all string) {
	_ = filepath.Walk(r.State+".history", func(path string, info fs.FileInfo, _ error) error {
		if info != nil && !info.IsDir() {
			all += r.Read(path)
		}
		return nil
	})
	return all
}

func (r *rig) driftDiffs() (all string) {
	r.t.Helper()
	report, err := r.engine.Drift(r.t.Context(), drift.Query{Diff: true})
	r.must(err)
	for _, d := range report.Diffs {
		if r.Exists(d.Path) == d.Edited.IsZero() {
			r.t.Errorf("%s was edited at %v", d.Path, d.Edited)
		}
		all += strings.ReplaceAll(d.Text, r.Dir+"/", "")
	}
	return all
}

func TestOneEnginesWritesAreOneRunAndANoOpAddsNothing(t *testing.T) {
	r := newRig(t)
	r.Write("right", "x")
	r.apply(file("right", "x"))
	r.want("runs after claiming what stood", r.history(engine.HistoryQuery{}).Runs, []engine.Run{})

	r.apply(by("ops", file("f", "a 1\n")))
	r.apply(by("ops", line("f", "a 2", "mode", "0664")))
	before := r.historyBytes()
	r.configure(engine.Config{})
	r.apply(by("ops", line("f", "a 2", "mode", "0664")))
	r.want("the history after a no-op", r.historyBytes(), before)

	runs := r.history(engine.HistoryQuery{Paths: []string{r.Dir}, Diff: true}).Runs
	if len(runs) != 1 || runs[0].Manager != "ops" || runs[0].User == "" || len(runs[0].Changes) != 2 || !strings.Contains(runs[0].Changes[1].Diff, "-a 1\n+a 2\n") {
		t.Errorf("runs are %+v", runs)
	}
	r.want("runs of another path", r.history(engine.HistoryQuery{Paths: []string{r.Path("g")}}).Runs, []engine.Run{})
	r.wantMode(r.State+".history", 0o700)
}

func TestWhoseTextIsKept(t *testing.T) {
	for whose, want := range map[string]string{"": "PUBLIC", "all": "PUBLIC PRIVATE", "off": ""} {
		r := newRig(t)
		r.configure(engine.Config{History: whose})
		r.apply(file("a", "PUBLIC", "mode", "0644"), file("b", "PRIVATE", "mode", "0640"), file("c", "SECRET", "mode", "0644", "sensitive", true))
		r.apply(file("a", "1"), file("b", "2"), line("c", "x 1"))
		var kept []string
		for _, text := range []string{"PUBLIC", "PRIVATE", "SECRET"} {
			if strings.Contains(r.historyBytes(), text) {
				kept = append(kept, text)
			}
		}
		r.want("kept under "+whose, strings.Join(kept, " "), want)
	}
}

func TestTextThatBecomesSensitiveOrIsForgottenIsRemoved(t *testing.T) {
	r := newRig(t)
	r.apply(file("f", "MARKER 1\n"), file("g", "OTHER 1"), line("h", "# MARKER"))
	r.apply(file("f", "MARKER 2\n"), file("g", "OTHER 2"), line("h", "# MARKER", "state", "absent"))
	r.apply(file("f", "MARKER 2\n", "sensitive", true), line("h", "k 1", "sensitive", true))
	if kept := r.historyBytes(); strings.Contains(kept, "MARKER") || !strings.Contains(kept, "OTHER 1") {
		t.Errorf("the history holds:\n%s", kept)
	}
	r.history(engine.HistoryQuery{Paths: []string{r.Path("g")}, Forget: true})
	if kept := r.historyBytes(); strings.Contains(kept, "OTHER") || strings.Contains(kept, r.Path("g")) {
		t.Errorf("after forgetting, the history holds:\n%s", kept)
	}
}

func TestHistoryIsBoundedAndKeepsLiveTextFirst(t *testing.T) {
	r := newRig(t)
	const limit = 256 << 10
	r.run(file("old", "the first text\n"), line("lines", "a 1"))
	r.history(engine.HistoryQuery{SetLimits: engine.HistoryLimits{Size: limit, FileSize: 32 << 10}})
	for i := range 30 {
		r.run(file("busy", strings.Repeat(fmt.Sprint(i%10, i/10), 10<<10)))
		if size := len(r.historyBytes()); size > limit {
			t.Fatalf("the history has %d bytes", size)
		}
	}
	r.run(file("large", strings.Repeat("large", 10<<10)))
	if runs := r.history(engine.HistoryQuery{}).Runs; len(runs) < 3 || len(runs) > 12 || strings.Contains(r.historyBytes(), "largelarge") {
		t.Errorf("%d runs are kept, or a text over the limit", len(runs))
	}

	r.history(engine.HistoryQuery{SetLimits: engine.HistoryLimits{Age: time.Nanosecond}})
	r.want("runs past their age", r.history(engine.HistoryQuery{}).Runs, []engine.Run{})
	r.Write("old", "")
	r.Write("lines", "")
	r.repair(engine.Repair{})
	r.wantFile("old", "the first text\n")
	r.wantFile("lines", "a 1\n")
}

func TestADamagedHistoryBlocksNothing(t *testing.T) {
	for name, damage := range map[string]func(r *rig, dir string){
		"a log that was cut short": func(r *rig, dir string) { r.Write(dir+"/runs.jsonl", r.Read(dir + "/runs.jsonl")[:40]) },
		"a damaged count":          func(r *rig, dir string) { r.Write(dir+"/usage.json", strings.Repeat("?", 1000)) },
		"no texts":                 func(r *rig, dir string) { r.must(os.RemoveAll(dir + "/text")) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.run(file("f", "1"))
			damage(r, r.State+".history")
			r.undo(engine.Undo{Run: r.run(file("f", "2"))})
			r.wantFile("f", "1")
		})
	}

	r := newRig(t)
	r.Write(r.State+".history", "not a directory")
	report := r.apply(file("f", "1"))
	if len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], "not fully in the history") {
		t.Errorf("warnings are %q", report.Warnings)
	}
}

func TestDriftShowsWhatChanged(t *testing.T) {
	r := newRig(t)
	r.Write("noted", "theirs\n")
	r.apply(file("edited", "1\n"), file("gone", "1\n"), line("noted", "a 1"), line("part", "a 1"),
		file("private", "its own", "mode", "0600"), file("secret", "1", "sensitive", true), file("tight", "1", "mode", "0644"))
	r.Write("edited", "2\n")
	r.must(os.Remove(r.Path("gone")))
	r.Write("noted", "a 1\n")
	r.Write("part", "a 2\n")
	r.Write("private", "2")
	r.Write("secret", "MARKER")
	r.chmod("tight", 0o600)
	r.want("diffs", r.driftDiffs(), "--- edited\n+++ edited\n@@ -1 +1 @@\n-1\n+2\n--- gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-1\n"+
		"--- noted\n+++ noted\n@@ -1,2 +1 @@\n-theirs\n a 1\n--- part\n+++ part\n@@ -1 +1 @@\n-a 1\n+a 2\n(no text was kept)\n(sensitive content is hidden)\n")
}

func TestClaimsThatNoRunNamesCanBeListed(t *testing.T) {
	r := newRig(t)
	r.Write("src/a", "")
	kept := []spec{line("f", "a 1"), of("tree", "dst", "source", "src")}
	r.apply(append(kept, line("f", "b 1"))...)
	r.create(file("terraform", ""))

	// A slot's time is its last eight bytes, so this ages each by years.
	slots := []byte(r.Read(r.State + ".named"))
	for at := 12; at < len(slots); at += 16 {
		slots[at] -= 4
	}
	r.Write(r.State+".named", string(slots))
	r.apply(kept...)
	unused, err := r.engine.List(t.Context(), engine.Selector{UnusedFor: 24 * time.Hour})
	if err != nil || len(unused) != 1 || len(unused[0].Claims) != 1 || unused[0].Claims[0].Key != "b" {
		t.Errorf("unused are %+v, %v", unused, err)
	}
}
