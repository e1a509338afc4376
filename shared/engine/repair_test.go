package engine_test

import (
	"os"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// repair is a run of its own, and first proves that a check foretells it. It
// returns the failures.
func (r *rig) repair(repair engine.Repair) (failures []string) {
	r.t.Helper()
	r.configure(engine.Config{})
	before, check := r.everything(), repair
	check.Check = true
	foretold, err := r.engine.Repair(r.t.Context(), check)
	r.must(err)
	r.want("what a check leaves", r.everything(), before)
	report, err := r.engine.Repair(r.t.Context(), repair)
	r.must(err)
	r.want("the check's results", foretold.Resources, report.Resources)
	for _, result := range report.Resources {
		if result.Failure != "" {
			failures = append(failures, strings.TrimPrefix(result.Path, r.Dir+"/")+": "+result.Failure)
		}
	}
	return failures
}

func (r *rig) undo(undo engine.Undo) engine.Report {
	r.t.Helper()
	r.configure(engine.Config{})
	report, err := r.engine.Undo(r.t.Context(), undo)
	r.must(err)
	return report
}

func (r *rig) refuseUndo(words string, undo engine.Undo) {
	r.t.Helper()
	before := r.everything()
	if _, err := r.engine.Undo(r.t.Context(), undo); err == nil || !strings.Contains(err.Error(), words) {
		r.t.Fatalf("got error %v, want one with %q", err, words)
	}
	r.want("what a refusal leaves", r.everything(), before)
}

func (r *rig) remove(name string) { r.must(os.RemoveAll(r.Path(name))) }

// everyKind sets up a folder with a past, and returns specs that change it in every way.
func (r *rig) everyKind() []spec {
	for name, content := range map[string]string{
		"replaced": "old\n", "shared": "k 0\ntheirs\nrevoked\n", "old/deep/x": "x", "perm/a": "", "src/a": "a", "src/sub/b": "b",
		"app.json": "{\n  \"theirs\": 1\n}\n", "was-file": "text",
	} {
		r.Write(name, content)
	}
	r.must(os.Symlink("old", r.Path("link")))
	return []spec{
		file("replaced", "new\n", "mode", "0664"), file("made/deep/f", "f\n"), of("dir", "dir", "mode", "0750"), of("link", "link", "target", "made"),
		line("shared", "k 1", "key", "k"), line("shared", "revoked", "state", "absent"), of("block", "shared", "name", "b", "content", "x", "insert_before", "BOF"),
		of("dir", "old", "state", "absent", "recursive", true), of("mode", "perm", "mode", "g+w", "recurse", true),
		of("tree", "dst", "source", "src", "purge", true), of("setting", "app.json", "key", "log.level", "value", 2),
		of("link", "was-file", "target", "x", "force", true),
	}
}

func TestRepairMendsEachKind(t *testing.T) {
	for name, damage := range map[string]func(r *rig){
		"a file":              func(r *rig) { r.Write("replaced", "edited") },
		"a deleted file":      func(r *rig) { r.remove("replaced") },
		"a mode":              func(r *rig) { r.chmod("replaced", 0o600) },
		"deleted parents":     func(r *rig) { r.remove("made") },
		"a directory":         func(r *rig) { r.remove("dir") },
		"a link":              func(r *rig) { r.remove("link"); r.must(os.Symlink("elsewhere", r.Path("link"))) },
		"a line":              func(r *rig) { r.Write("shared", strings.Replace(r.Read("shared"), "k 1", "k 9", 1)) },
		"a copy of a line":    func(r *rig) { r.Write("shared", r.Read("shared")+"k 1\n") },
		"a lost block":        func(r *rig) { r.Write("shared", "k 1\ntheirs\n") },
		"a line that is back": func(r *rig) { r.Write("shared", r.Read("shared")+"revoked\n") },
		"a shared file":       func(r *rig) { r.remove("shared") },
		"a path that is back": func(r *rig) { r.Write("old", "") },
		"inside a recursion":  func(r *rig) { r.chmod("perm/a", 0o644) },
		"a tree":              func(r *rig) { r.remove("dst/sub"); r.Write("dst/extra/x", ""); r.Write("dst/a", "") },
		"a setting":           func(r *rig) { r.Write("app.json", strings.Replace(r.Read("app.json"), "2", "3", 1)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			specs := r.everyKind()
			r.run(specs...)
			applied, claims := r.contents(), r.claims()
			damage(r)
			damaged := r.contents()
			r.want("failures", r.repair(engine.Repair{}), []string(nil))
			r.want("the folder", r.contents(), applied)
			r.want("claims", r.claims(), claims)
			report, err := r.engine.Drift(t.Context(), drift.Query{Strict: true})
			r.must(err)
			r.want("findings", report.Entries, []drift.Entry{})

			r.undo(engine.Undo{})
			r.want("the folder after undoing the repair", r.contents(), damaged)
		})
	}
}

func TestDeletedParentsComeBackAsTheyLastStood(t *testing.T) {
	r := newRig(t)
	r.apply(file("a/b/c/f", "1"), of("dir", "a/b", "mode", "0710"))
	_, err := r.engine.Forget(t.Context(), engine.Selector{Paths: []string{r.Path("a/b")}})
	r.must(err)
	before, claims := r.contents(), r.claims()
	r.remove("a")
	r.want("failures", r.repair(engine.Repair{}), []string(nil))
	r.want("the folder", r.contents(), before)
	r.want("claims", r.claims(), claims)
}

func TestRepairTouchesNothingElse(t *testing.T) {
	r := newRig(t)
	r.apply(by("a", line("f", "a 1")), by("b", line("f", "b 1")), by("a", file("g", "1")))
	r.Write("f", "by hand\na 2\nb 2\n")
	r.Write("g", "2")
	r.repair(engine.Repair{Managers: []string{"a"}, Paths: []string{r.Path("f")}})
	r.wantFile("f", "by hand\na 1\nb 2\n")
	r.wantFile("g", "2")
	if _, err := r.engine.Repair(t.Context(), engine.Repair{Managers: []string{"typo"}}); err == nil {
		t.Error("a manager with no claim is repaired")
	}
}

func TestRepairNamesWhatItCannotMend(t *testing.T) {
	r := newRig(t)
	r.apply(file("private", "its own", "mode", "0600"), file("public", "1"), file("typed", ""), of("dir", "gone", "state", "absent"), line("twice", "a 1"),
		file("secret", "1", "sensitive", true, "mode", "0600"))
	r.Write("private", "2")
	r.Write("public", "2")
	r.remove("typed")
	r.Write("typed/x", "")
	r.Write("gone/x", "")
	r.Write("twice", "a 2\na 3\n")
	r.chmod("secret", 0o644)
	failures := strings.Join(r.repair(engine.Repair{}), "\n")
	for _, words := range []string{"private: its text was not kept", "typed: ", "is a directory", "gone: ", "not empty", "twice: 2 lines match"} {
		if !strings.Contains(failures, words) {
			t.Errorf("the failures lack %q:\n%s", words, failures)
		}
	}
	r.wantDrift("gone", "private", "twice", "typed")
}

func TestAValidatedFileGetsNoUnvalidatedBytes(t *testing.T) {
	r := newRig(t)
	r.apply(line("f", "a 1", "validate", "true %s"))
	r.Write("f", "a 2\n")
	r.want("failures in going back to what was validated", r.repair(engine.Repair{}), []string(nil))

	r.Write("f", "a 2\nby hand\n")
	if failures := r.repair(engine.Repair{}); len(failures) != 1 || !strings.Contains(failures[0], "set validate") {
		t.Errorf("failures are %q", failures)
	}
	if _, err := r.engine.Repair(t.Context(), engine.Repair{Mending: engine.Mending{Validate: "false %s"}}); err == nil {
		t.Error("the validator is not asked")
	}
	r.wantFile("f", "a 2\nby hand\n")
	r.repair(engine.Repair{Mending: engine.Mending{Validate: "grep hand %s"}})
	r.wantFile("f", "a 1\nby hand\n")
	r.refuseUndo("set validate", engine.Undo{})
	r.undo(engine.Undo{Run: r.run(line("f", "a 3", "validate", "true %s"))})
	r.Write("theirs", "a 0\n")
	r.undo(engine.Undo{Run: r.run(line("theirs", "a 1", "validate", "true %s"))})
	r.wantFile("theirs", "a 0\n")
	if stored := r.historyBytes() + r.Read(r.State); strings.Contains(stored, "%s") {
		t.Errorf("a command is stored:\n%s", stored)
	}
}

func TestUndoPutsBackFilesModesAndClaims(t *testing.T) {
	r := newRig(t)
	specs := r.everyKind()
	r.run(file("replaced", "old\n"), file("old/deep/x", "x"), file("first", ""))
	before, entries := r.contents(), r.entries()
	r.configure(engine.Config{})
	for _, s := range specs {
		r.apply(s)
	}
	applied := r.contents()

	report := r.undo(engine.Undo{})
	r.want("the folder", r.contents(), before)
	r.want("entries", r.entries(), entries)
	if len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], "will make the change again") {
		t.Errorf("warnings are %q", report.Warnings)
	}
	r.undo(engine.Undo{})
	r.want("the folder after undoing the undo", r.contents(), applied)
	r.wantDrift()
}

func TestUndoKeepsLaterEditsOrRefuses(t *testing.T) {
	r := newRig(t)
	r.Write("f", "a 0\nmiddle\nz 0\n")
	first := r.run(line("f", "a 1", "key", "a"), file("d/new", ""))
	r.run(by("other", line("f", "z 1", "key", "z")))
	r.Write("f", r.Read("f")+"by hand\n")
	r.Write("d/theirs", "")
	r.undo(engine.Undo{Run: first})
	r.wantFile("f", "a 0\nmiddle\nz 1\nby hand\n")
	r.want("the folder", r.names(), []string{"d", "d/theirs", "f"})
	r.want("claims", r.claims(), []string{"f other line z"})

	second := r.run(line("f", "a 2", "key", "a"), file("g", ""))
	r.run(by("other", line("f", "a 2", "key", "a")))
	r.refuseUndo("other's later claim", engine.Undo{Run: second})
	r.Write("f", strings.Replace(r.Read("f"), "a 2", "a 3", 1))
	r.refuseUndo("/f: it has been changed since", engine.Undo{Run: second})
	r.undo(engine.Undo{Run: second, Partial: true})
	r.want("g stays", r.Exists("g"), false)

	r.chmod(r.Write("private", "old"), 0o600)
	r.refuseUndo("private: its text was not kept", engine.Undo{Run: r.run(file("private", "new"))})
	r.refuseUndo("has no run", engine.Undo{Run: "nonsense"})
}

func TestTerraformsOriginalOutlivesAnUndo(t *testing.T) {
	r := newRig(t)
	r.Write("f", "original")
	instance := r.create(file("f", "ours"))
	r.undo(engine.Undo{})
	r.wantFile("f", "original")
	r.destroy(r.update(instance, file("f", "ours")), "")
	r.wantFile("f", "original")
}

func TestPruneRevertsWhatIsNoLongerListed(t *testing.T) {
	r := newRig(t)
	r.Write("conf", "a 0\nb 0\n")
	r.Write("replaced", "original")
	r.Write("src/a", "")
	r.Write("unknown", "theirs")
	apply := func(prune bool, specs ...spec) engine.Report {
		t.Helper()
		request := r.request(specs...)
		request.Revertible, request.Prune = true, prune
		report, err := r.engine.Apply(t.Context(), request)
		r.must(err)
		return report
	}
	r.configure(engine.Config{Manager: "site"})
	r.apply(file("unknown", "ours"), by("other", file("others", "")))
	before := r.contents()

	kept := line("conf", "a 1", "key", "a")
	apply(false, kept, line("conf", "b 1", "key", "b"), file("replaced", "1"), file("new/deep/f", ""), file("new/g", ""), of("tree", "dst", "source", "src"), of("file", "x", "state", "absent"))
	apply(false, file("replaced", "2"))
	report := apply(true, kept)
	if len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0], "unknown is left as it is") {
		t.Errorf("warnings are %q", report.Warnings)
	}
	before["/conf"] = strings.Replace(before["/conf"], "a 0", "a 1", 1)
	r.want("the folder", r.contents(), before)
	r.want("claims", r.claims(), []string{"conf site line a", "others other file"})
	r.want("a second run", apply(true, kept).Summary(), engine.Summary{Unchanged: 1})
}

func TestAWitnessLogsWhatOthersWrite(t *testing.T) {
	r := newRig(t)
	r.run(file("recorded", "1\n"))
	for _, name := range []string{"edited", "same", "dir/deep/f"} {
		r.Write(name, "old\n")
	}
	before := r.contents()
	r.configure(engine.Config{})
	witness := r.engine.Witness()
	for _, name := range []string{"edited", "same", "new/deep/f", "dir"} {
		witness.See(r.Path(name), true)
	}
	for _, name := range []string{"edited", "new/deep/f", "recorded"} {
		r.Write(name, "new\n")
	}
	r.remove("dir")
	witness.Saw(r.Path("recorded"), r.entries()[0].SHA256)
	r.want("the warning", witness.Done(t.Context()), "")
	r.undo(engine.Undo{})
	r.want("the folder", r.contents(), before)
}

func TestPruneSeesAllOfABatchThatRunsCommands(t *testing.T) {
	r := newRig(t)
	r.configure(engine.Config{Manager: "site"})
	apply := func(check bool, specs ...spec) engine.Summary {
		t.Helper()
		var request engine.Request
		for _, s := range specs {
			if s["path"] != nil {
				s = with(s, "path", r.Path(s["path"].(string)))
			}
			decoded, err := kind.Decode(s)
			r.must(err)
			request.Specs = append(request.Specs, decoded)
		}
		request.Prune, request.Check = true, check
		report, err := r.engine.Apply(t.Context(), request)
		r.must(err)
		return report.Summary()
	}
	command := spec{"kind": "command", "name": "once", "argv": []any{"touch", r.Path("made")}, "creates": r.Path("made")}
	apply(false, file("a", ""), command, file("b", ""), file("c", ""))
	for _, check := range []bool{true, false} {
		r.want("without c", apply(check, file("a", ""), command, file("b", "")), engine.Summary{Unchanged: 3, Changed: 1})
	}
	r.want("files", r.names(), []string{"a", "b", "made"})
	r.want("without the command", apply(false, file("a", ""), file("b", "")), engine.Summary{Unchanged: 2, Changed: 1})
	r.want("claims", r.claims(), []string{"a site file", "b site file"})
	if warnings := strings.Join(r.undo(engine.Undo{}).Warnings, "\n"); !strings.Contains(warnings, "once") {
		t.Errorf("an undo does not say that the command stays:\n%s", warnings)
	}
}

func TestUndoSaysThatASetuidBitStaysOff(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("needs root, to give a file away")
	}
	r := newRig(t)
	r.chmod(r.Write("f", ""), 0o4755)
	r.run(of("mode", "f", "owner", "60001"))
	if warnings := r.undo(engine.Undo{}).Warnings; !strings.Contains(warnings[0], "setuid") {
		t.Errorf("warnings are %q", warnings)
	}
	r.wantMode("f", 0o755)
}
