package engine_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

func by(manager string, s spec) spec { return with(s, "manager", manager) }

func TestManagersShareAFileAndAValue(t *testing.T) {
	r := newRig(t)
	r.apply(by("terraform", line("f", "Port 22")))
	r.apply(by("ansible", line("f", "Debug no")), by("ansible", line("f", "Port 22")))
	r.apply(of("mode", "f", "mode", "0600"))
	r.want("claims", r.claims(), []string{"f terraform line Port", "f ansible line Debug", "f ansible line Port", "f cli mode"})
}

func TestAnotherManagersClaimIsDefended(t *testing.T) {
	for name, c := range map[string]struct{ theirs, ours spec }{
		"a line by key":         {line("d/f", "Port 22"), line("d/f", "Port 2222")},
		"a line by pattern":     {line("d/f", "Port 22"), line("d/f", "Port 2222", "regexp", "^Po")},
		"a line by a file":      {line("d/f", "Port 22"), file("d/f", "")},
		"a line by absent":      {line("d/f", "Port 22"), of("line", "d/f", "key", "Port", "state", "absent")},
		"a file by a line":      {file("d/f", "a\n"), line("d/f", "b")},
		"a file by removal":     {file("d/f", ""), of("dir", "d", "state", "absent", "recursive", true)},
		"a file by a purge":     {file("d/f", ""), of("tree", "d", "source", "src", "purge", true)},
		"a member of a tree":    {of("tree", "d", "source", "src"), file("d/a", "other")},
		"a purge by a new file": {of("tree", "d", "source", "src", "purge", true), file("d/sub/new", "")},
		"a mode":                {file("d/f", "", "mode", "0644"), of("mode", "d/f", "mode", "go=")},
		"a link":                {of("link", "l", "target", "a"), of("link", "l", "target", "b")},
		"a block by a line":     {of("block", "f", "name", "b", "content", "k 1"), line("f", "k 2")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.Write("src/a", "a")
			r.apply(by("terraform", c.theirs))
			if err := r.refuse("terraform claims the", c.ours); !errors.Is(err, state.ErrConflict) {
				t.Errorf("%v is not ErrConflict", err)
			}
			r.apply(with(c.ours, "takeover", true))
			r.wantDrift()
		})
	}
}

func TestDriftedClaimIsStillDefended(t *testing.T) {
	r := newRig(t)
	r.apply(by("terraform", line("f", "Port 22")))
	r.Write("f", "Port 2222\n")
	_ = r.refuse("terraform claims", line("f", "Port 2222"))
	_ = r.refuse("terraform claims", line("f", "Port 3", "regexp", "^#?Port"))
	r.apply(line("f", "Debug no"), line("f", "Ports 1"))
	r.wantDrift("f")
}

func TestOwnDriftedClaimIsSupersededHoweverItIsNamed(t *testing.T) {
	byKey, byPattern := line("f", "Port 22"), line("f", "Port 23", "regexp", `^Port\s`)
	for _, specs := range [][2]spec{
		{byKey, byPattern}, {byPattern, byKey}, {byKey, with(byPattern, "state", "absent")}, {byPattern, of("line", "f", "key", "Port", "state", "absent")},
	} {
		r := newRig(t)
		r.apply(specs[0])
		r.Write("f", "")
		r.apply(specs[1])
		r.wantDrift()
	}
}

func TestClaimsHoldUnderEveryHardLink(t *testing.T) {
	r := newRig(t)
	r.must(os.Link(r.Write("a", ""), r.Path("b")))
	_ = r.refuse("hard links to one file", line("a", "x 1"), line("b", "y 1"))
	r.apply(by("terraform", line("a", "k 1")))
	_ = r.refuse("terraform claims", line("b", "k 2"))
	r.apply(line("b", "other 1"))
	r.apply(line("b", "k 2", "takeover", true))
	r.want("claims", r.claims(), []string{"b cli line other", "b cli line k"})
}

func TestTakingTheModeLeavesTheContentClaimed(t *testing.T) {
	r := newRig(t)
	r.apply(by("terraform", file("f", "a", "mode", "0644")))
	r.apply(of("mode", "f", "mode", "0600", "takeover", true))
	r.Write("f", "edited")
	r.wantDrift("f")
}

func TestOwnClaimsAreReplaced(t *testing.T) {
	r := newRig(t)
	r.apply(line("f", "a 1"), line("f", "b 1"))
	r.apply(file("f", "a 1\n"))
	r.want("claims", r.claims(), []string{"f cli line a", "f cli file"})

	r.apply(line("f", "c 1"))
	r.wantDrift()
	r.Write("f", r.Read("f")+"by hand\n")
	r.apply(line("f", "d 1"))
	r.wantDrift("f") // a later line does not bless the edit
}

func TestClaimsAreReleased(t *testing.T) {
	r := newRig(t)
	r.apply(line("f", "a 1"), line("f", "b 1"), line("f", "nameserver 1"), file("d/g", ""), file("gone", ""))
	r.apply(line("f", "nameserver 2", "match", "exact"))
	r.apply(line("f", "a 2", "state", "absent"), line("f", "nameserver 1", "state", "absent"), line("f", "nameserver 2", "state", "absent"))
	r.want("forgotten is a change", r.apply(of("line", "f", "key", "b", "state", "forgotten")).Resources[0].Changed, true)
	r.wantFile("f", "a 1\nb 1\n")

	r.must(os.RemoveAll(r.Path("d")))
	r.must(os.Remove(r.Path("gone")))
	_, err := r.try(of("dir", "d", "state", "absent"))
	r.must(err)
	present := func() []string {
		return slices.DeleteFunc(r.claims(), func(c string) bool { return strings.HasPrefix(c, "absent:") })
	}
	r.want("claims", present(), []string{"f cli line a", "gone cli file"})
	_, err = r.engine.Forget(t.Context(), engine.Selector{Gone: true})
	r.must(err)
	r.want("claims after a prune", present(), []string{"f cli line a"})
}

func TestUnusableStateFileStopsEverything(t *testing.T) {
	r := newRig(t)
	for content, words := range map[string]string{
		"":                                "damaged",
		`{"name": "some other file"}`:     "not a state file",
		`{"resources": [], "name": 1}`:    "unknown field",
		`{"version": 2, "resources": []}`: "upgrade ensure",
	} {
		r.Write(r.State, content)
		_ = r.refuse(words, file("f", ""))
	}
	r.configure(engine.Config{StateFile: r.Write("plain", "") + "/state.json"})
	_ = r.refuse("state file", file("f", ""))

	r.configure(engine.Config{Record: new(false)})
	r.apply(file("f", "x"))
	r.wantFile("f", "x")
}

func TestStateFileIsPrivateAndKeepsEntriesWrittenByHand(t *testing.T) {
	r := newRig(t)
	r.Write(r.State, `{"applied_at": "2026-01-01T00:00:00Z", "resources": [
		{"path": "`+r.Path("missing")+`", "type": "dir", "sha256": ""},
		{"path": "`+r.Write("f", "Port 1\n")+`", "type": "file", "sha256": "", "claims": [{"manager": "ansible", "kind": "line", "key": "Port"}]}]}`)
	r.apply(line("f", "Debug no"))
	r.wantMode(r.State, 0o600)
	r.wantDrift("missing")
	_ = r.refuse("ansible claims", line("f", "Port 2"))
}
