package claim

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

func file(content string, mode int) view.Snapshot {
	return view.Snapshot{Type: fsys.File, Attrs: fsys.Attrs{Mode: mode}, Content: view.InMemory([]byte(content))}
}

func line(key, text string, options map[string]string) state.Claim {
	return state.Claim{Kind: "line", Key: key, Digest: digest.Of(text), Options: options}
}

func absent(c state.Claim) state.Claim {
	c.Absent = true
	return c
}

func TestAClaimSaysWhyItDoesNotHold(t *testing.T) {
	whole := state.Claim{Kind: "file", Digest: digest.Of("a")}
	last := line("s", "s = 10", map[string]string{"on_multiple": "last"})
	keyless := line(digest.Hide("# a"), "# a", map[string]string{Label: "# a"})
	byPattern := state.Claim{Kind: "line", Key: "^k", Options: map[string]string{"regexp": "^k"}}
	for _, c := range []struct {
		claim state.Claim
		found view.Snapshot
		want  string
	}{
		{whole, file("a", 0), ""},
		{whole, file("b", 0), "content changed"},
		{whole, view.Snapshot{}, "deleted"},
		{whole, view.Snapshot{Type: fsys.Dir}, "is a directory, not a file"},
		{state.Claim{Kind: "file", Digest: digest.Of("a"), Options: map[string]string{CreateOnly: "true"}}, file("b", 0), ""},
		{last, file("s = 99\ns = 10\n", 0), ""},
		{last, file("s = 10\ns = 99\n", 0), `line "s" has another value on line 2`},
		{last, file("s = 10\ns = 10\n", 0), `line "s" is there more than once`},
		{line("A", "A no", nil), file("Match User a\nA no\n", 0), `line "A" is missing or changed`},
		{keyless, file("", 0), `line "# a" is missing or changed`},
		{absent(keyless), file("x\n# a\n", 0), `line "# a" was removed, and is back`},
		{absent(keyless), file("x\n", 0), ""},
		{absent(keyless), view.Snapshot{}, ""},
		{absent(byPattern), file("k 1\n", 0), `line "^k" was removed, and is back`},
		{absent(byPattern), file("x\n", 0), ""},
		{absent(whole), view.Snapshot{Type: fsys.Link}, "was removed, and is back"},
	} {
		if got, err := NewKinds(t.Context(), nil).CheckContent(c.claim, c.found); got != c.want || err != nil {
			t.Errorf("%+v: got %q, %v; want %q", c.claim, got, err, c.want)
		}
	}
}

func TestNamesGiveNoSecretAway(t *testing.T) {
	const secret = "db:5432:app:SECRET"
	hidden := line(digest.Hide(secret), secret, nil)
	hidden.Sensitive = true
	for _, c := range []state.Claim{hidden, line(secret, secret, nil)} {
		shown := Describe(c) + ShownKey(c)
		if strings.Contains(shown, "SECRET") || c.Sensitive && strings.Contains(shown, digest.Of(secret)[:8]) {
			t.Errorf("%+v is shown as %s", c, shown)
		}
	}
}

func TestTheIndexAgreesWithSameSubject(t *testing.T) {
	scoped := line("a", "a 1", nil)
	scoped.Scope = "[s]"
	claims := []state.Claim{
		line("a", "a 1", nil), line("a", "a 2", nil), line(digest.Hide("a"), "a 3", nil), line("^a", "a 1", nil), line("b", "b", nil), scoped,
		{Kind: "block", Key: "a", Digest: digest.Of("x")}, {Kind: "block", Key: "b", Digest: digest.Of("x")}, {Kind: "file"},
	}
	for _, a := range claims {
		index := Index[bool]{}
		index.Add(a, true)
		for _, b := range claims {
			if found := index.Find(b) != nil; found != SameSubject(a, b) {
				t.Errorf("%+v and %+v: found is %v", a, b, found)
			}
		}
	}
}

func TestARecursionMakesNoPlainFileExecutable(t *testing.T) {
	for _, c := range []struct {
		mode      string
		has, gets int
	}{{"0755", 0o600, 0o644}, {"0755", 0o700, 0o755}, {"2775", 0o644, 0o664}, {"a+x", 0o644, 0o644}, {"go-w", 0o4777, 0o4755}} {
		inner, err := new(Attributes).Inherit(state.Claim{Mode: c.mode}, "/d", file("", c.has))
		if want := fmt.Sprintf("%04o", c.gets); inner.Mode != want || err != nil {
			t.Errorf("%s on %04o gives %s, %v; want %s", c.mode, c.has, inner.Mode, err, want)
		}
	}
}
