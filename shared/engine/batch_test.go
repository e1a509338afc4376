package engine_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
)

func TestBatchIsJudgedByItsEndResult(t *testing.T) {
	r := newRig(t)
	specs := []spec{of("dir", "a"), file("a/f", "x\n", "mode", "0644"), line("a/f", "k 1"), of("mode", "a/f", "mode", "0600")}
	r.want("first run", r.apply(specs...).Summary(), engine.Summary{Changed: 4})
	r.wantFile("a/f", "x\nk 1\n")
	r.wantMode("a/f", 0o600)
	r.wantDrift()
	if !testing.Short() {
		r.want("sha256", r.entries()[1].SHA256, r.MustRun("sha256sum", "a/f").Stdout[:64])
	}
}

func TestManyLinesAreOneWrite(t *testing.T) {
	r := newRig(t)
	var specs []spec
	for i := range 200 {
		specs = append(specs, line("f", fmt.Sprintf("k%d 1", i), "validate", "sh -c 'echo >>"+r.Path("writes")+"' %s"))
	}
	report, err := r.try(specs...)
	r.must(err)
	r.want("summary", report.Summary(), engine.Summary{Changed: 200})
	r.want("lines", strings.Count(r.Read("f"), "\n"), 200)
	r.wantFile("writes", "\n")
	r.want("state writes", r.engine.Stats().StateWrites, 1)
}

func TestEntriesThatConflictAreRefused(t *testing.T) {
	for name, specs := range map[string][]spec{
		"one key":                 {line("f", "k 1"), line("f", "k 2")},
		"a key and a pattern":     {line("f", "k 1"), line("f", "k 2", "regexp", "^k")},
		"two contents":            {file("f", "1"), file("f", "2")},
		"a file drops a line":     {line("f", "k 1"), file("f", "x\n")},
		"present, then absent":    {line("f", "k 1"), line("f", "k 1", "state", "absent")},
		"absent, then present":    {line("f", "k 1", "state", "absent"), line("f", "k 1")},
		"a file in a removed dir": {file("d/f", ""), of("dir", "d", "state", "absent", "recursive", true)},
		"two modes":               {file("f", ""), of("mode", "f", "mode", "0600"), of("mode", "f", "mode", "0640")},
	} {
		t.Run(name, func(t *testing.T) { _ = newRig(t).refuse("conflicts with resource", specs...) })
	}
}

func TestBatchFailsBeforeItsFirstWrite(t *testing.T) {
	r := newRig(t)
	r.Write("taken", "")
	r.Write("d/x", "")
	_ = r.refuse("is a file, not a directory", file("new/f", ""), of("dir", "taken"))
	_ = r.refuse("is a file, not a directory", file("taken/f", ""))
	_ = r.refuse("is a directory, not a file", line("d", "x"))
	_ = r.refuse("did not accept", of("dir", "d", "mode", "0700"), file("new/f", ""), file("taken", "x", "validate", "false %s"))
	_ = r.refuse(`the user "no-such-user" does not exist`, file("f", "", "owner", "no-such-user"))
	_ = r.refuse("needed again", of("dir", "d", "state", "absent", "recursive", true), file("d/y", ""))
	_ = r.refuse("the source", file("taken", "new"), of("file", "copy", "source", "taken"))
	_ = r.refuse("not UTF-8", file("caf\xe9", ""))
	_ = r.refuse("ensure's own files", file(r.State, ""))
}

func TestBatchFollowsItsOwnLink(t *testing.T) {
	r := newRig(t)
	r.apply(of("dir", "v2"), of("link", "other/current", "target", "../v2"), file("other/current/f", "x"))
	r.wantFile("v2/f", "x")
}

func TestTentativeCheckAwaitsEarlierSteps(t *testing.T) {
	r := newRig(t)
	request := r.request(of("mode", "f", "mode", "0600"), of("file", "g", "source", "later"), file("h", "", "owner", "later"))
	request.Check, request.Tentative = true, true
	report, err := r.engine.Apply(t.Context(), request)
	r.must(err)
	r.want("summary", report.Summary(), engine.Summary{Changed: 3})
	r.want("warnings", len(report.Warnings), 3)
}

func TestTree(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"src/a", "src/sub/run", "src/skip.log", "dst/extra/deep", "dst/logs/keep.log", "dst/logs/go", "outside/safe"} {
		r.Write(name, name)
	}
	r.chmod("src/sub/run", 0o700)
	r.must(os.Symlink("a", r.Path("src/link")))
	r.must(os.Symlink("../outside", r.Path("dst/door")))
	tree := of("tree", "dst", "source", "src", "exclude", "*.log")

	r.apply(tree)
	r.wantFile("dst/link", "src/a")
	r.wantMode("dst/sub/run", 0o700)
	r.want("kept without purge", r.Exists("dst/extra/deep") && !r.Exists("dst/skip.log"), true)

	tree["purge"] = true
	r.apply(tree)
	r.want("after purge", r.names()[:7], []string{"dst", "dst/a", "dst/link", "dst/logs", "dst/logs/keep.log", "dst/sub", "dst/sub/run"})
	r.wantFile("outside/safe", "outside/safe")
	r.wantDrift()

	r.Write("dst/sub/run", "edited")
	r.Write("dst/sub/new", "")
	r.Write("dst/more.log", "")
	r.wantDrift("dst/sub/new", "dst/sub/run")

	r.must(os.Remove(r.Path("src/a")))
	r.apply(with(tree, "mode", "0640", "dir_mode", "0750"), of("mode", "dst/sub/run", "mode", "0750"))
	r.want("a file that left the source", r.Exists("dst/a"), false)
	r.wantMode("dst/sub", 0o750)
	r.wantMode("dst/sub/run", 0o750)
	r.wantDrift()

	_ = r.refuse("and so the source", of("tree", "src/inner", "source", "src"))
	_ = r.refuse("not a directory", of("tree", "x", "source", "src/skip.log"))
	r.apply(of("tree", "dst", "state", "absent", "recursive", true))
	r.want("claims", r.claims(), []string{"absent: dst cli tree"})
}

func TestNewPathInAPurgedTreeMustBeExcluded(t *testing.T) {
	r := newRig(t)
	r.Write("src/a", "")
	r.chmod("src", 0o700)
	tree := of("tree", "dst", "source", "src", "purge", true)
	_ = r.refuse("whose purge would remove it", tree, file("dst/local/extra", ""))
	r.apply(with(tree, "exclude", "local"), file("dst/local/extra", ""))
	r.wantMode("dst", 0o700)
	r.wantDrift()
}

func TestPurgeSparesTheStateFile(t *testing.T) {
	r := newRig(t)
	r.configure(engine.Config{StateFile: r.Path("dst/var/state.json")})
	r.Write("src/a", "")
	r.Write("dst/var/junk", "")
	r.apply(of("tree", "dst", "source", "src", "purge", true, "force", true))
	r.want("the junk and the state file", []bool{r.Exists("dst/var/junk"), r.Exists("dst/var/state.json"), r.Exists("dst/var/state.json.history")}, []bool{false, true, true})
	r.wantDrift()
}
