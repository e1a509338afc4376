package text

import (
	"slices"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
)

func FuzzEveryByteIsKept(f *testing.F) {
	for _, seed := range []string{"", "a\r\nb\nc\r", "\ufeff[a] ; x\n<b>\n} c {\nHost d\n e \\\n", "caf\xe9\ra"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		doc, err := Of(part.Of([]byte(content)))
		if err != nil {
			return
		}
		doc.outlined()
		doc.markedBlocks()
		if again, _ := doc.Bytes(); string(again) != content {
			t.Fatalf("%q became %q", content, again)
		}
	})
}

func FuzzALiteralRulesOutNoMatch(f *testing.F) {
	for _, pattern := range []string{`^#?\s*Port\b`, `(?i)port`, `a{,2}b`, `a|b`, `(a)\1`, `(ab)?c`, `x\n`, `\x41`, `[]a]b`} {
		f.Add(pattern, "PORT b c aa x")
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		p, err := Compile(pattern, false)
		if err != nil || len(pattern) > 20 || len(text) > 20 || slices.Contains([]byte(text), '\n') {
			return
		}
		want, err := p.Match(text + "\n")
		if got, _ := p.Selects(text); got != want && err == nil {
			t.Fatalf("%q in %q: %v with the literal %q, but %v without", pattern, text, got, p.literal, want)
		}
	})
}

func TestIndexesFollowEdits(t *testing.T) {
	doc, _ := Of(part.Of([]byte("a\nb\na\n")))
	numbers := func() (found, matched []int) {
		for _, line := range doc.FindText("a") {
			found = append(found, line.Index)
		}
		lines, _ := doc.Grep("^a", false)
		for _, line := range lines {
			matched = append(matched, line.Index)
		}
		return found, matched
	}
	numbers()
	doc.Insert(0, "a", "c")
	doc.Replace(doc.Lines[3], "a")
	doc.Delete(doc.Lines[2])
	if found, matched := numbers(); !slices.Equal(found, []int{0, 2, 3}) || !slices.Equal(found, matched) {
		t.Errorf("found %v and matched %v in %q", found, matched, Texts(doc.Lines))
	}
}
