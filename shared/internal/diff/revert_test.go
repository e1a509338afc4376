package diff

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestRevert(t *testing.T) {
	const refused = "(refused)"
	for name, c := range map[string]struct{ before, after, now, want string }{
		"the next line":                {"a\nb\n", "A\nb\n", "A\nB\n", "a\nB\n"},
		"the same line":                {"a\n", "b\n", "c\n", refused},
		"no final newline":             {"a\nb", "a\nb\nc\n", "A\nb\nc\n", "A\nb"},
		"and a line added since":       {"a\nb", "a\nb\nc\n", "a\nb\nc\nd\n", "a\nb\nd\n"},
		"and CRLF":                     {"a\r\nb", "a\r\nb\r\nc\r\n", "a\r\nb\r\nc\r\nd", "a\r\nb\r\nd"},
		"two lines for the same place": {"a\nb\n", "a\n", "a\nc\n", refused},
	} {
		got, ok := Revert(c.before, c.after, c.now)
		if !ok {
			got = refused
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// Each line of a merge is one of the old text's or of the disk's, and no later line is lost.
func TestRevertNeitherMakesUpNorLosesALine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edit := func(text, line string) string {
		lines := strings.Fields(text)
		from := random.IntN(len(lines) + 1)
		to := min(len(lines), from+random.IntN(2))
		lines = slices.Replace(lines, from, to, []string{line}[:random.IntN(2)]...)
		return strings.Join(lines, "\n") + []string{"", "\n"}[random.IntN(2)]
	}
	for range 5000 {
		before := edit("a b c", "old")
		after := edit(before, "ours")
		now := edit(edit(after, "later"), "latest")
		got, ok := Revert(before, after, now)
		isMadeUp := func(line string) bool { return !slices.Contains(strings.Fields(before+" "+now), line) }
		if ok && (slices.ContainsFunc(strings.Fields(got), isMadeUp) || strings.Count(got, "late") != strings.Count(now, "late")) {
			t.Fatalf("taking %q back to %q in %q gives %q", after, before, now, got)
		}
	}
}
