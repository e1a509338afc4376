package engine_test

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// check runs a property with a fixed seed, unless -rapid.seed gives another,
// and returns how many cases ran.
func check(t *testing.T, cases string, property func(*rapid.T)) (ran int) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		_ = flag.Set("rapid.seed", "1")
		_ = flag.Set("rapid.nofailfile", "true")
	}
	_ = flag.Set("rapid.checks", cases)
	rapid.Check(t, func(rt *rapid.T) {
		ran++
		property(rt)
	})
	return ran
}

// Few words make lines that often collide.
var (
	someLine = rapid.SampledFrom([]string{"a 1", "a 2", "A 1", " a=3", "b 1", "b", "# a", "[s]", "[t]", "export x", "export y", "\xe9 1"})
	someFile = rapid.Custom(func(t *rapid.T) string {
		end := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end")
		return strings.Join(rapid.SliceOfN(someLine, 0, 6).Draw(t, "lines"), end) + rapid.SampledFrom([]string{end, ""}).Draw(t, "last")
	})
	someSpec = rapid.Custom(func(t *rapid.T) spec {
		s := rapid.SampledFrom([]spec{
			line("f", ""), line("f", "", "match", "exact"), line("f", "", "key", "a"), line("f", "", "regexp", "^[ab]"),
			line("f", `\1 9`, "regexp", `^(a|b) \d`, "backrefs", true), line("f", `c\1`, "regexp", `^b(.*)`, "backrefs", true),
			of("block", "f", "name", "n", "content", "a 1\nb"), file("f", "a 1\n"), of("mode", "f", "mode", "go-r"),
		}).Draw(t, "spec")
		if s["kind"] != "line" {
			return s
		}
		s = with(s)
		if s["line"] == "" {
			s["line"] = someLine.Draw(t, "line")
		}
		for _, option := range rapid.SliceOfN(rapid.SampledFrom([][]any{
			{"on_multiple", "first"}, {"on_multiple", "last"}, {"on_multiple", "all"}, {"ignore_case", true}, {"sensitive", true},
			{"region_start", `^\[s`}, {"region_end", `^\[t`}, {"insert_after", "^b"}, {"mode", "0640"},
		}), 0, 3).Draw(t, "options") {
			s = with(s, option...)
		}
		return s
	})
)

func TestDriftIsExactlyWhatApplyingAgainWouldChange(t *testing.T) {
	r := newRig(t)
	seen := map[bool]int{}
	ran := check(t, "600", func(rt *rapid.T) {
		_ = os.Remove(r.State)
		r.Write("f", someFile.Draw(rt, "before"))
		s := someSpec.Draw(rt, "spec")
		if _, err := r.try(s); err != nil {
			return
		}
		applied := r.Read("f")
		edit := rapid.SampledFrom([]string{"none", "append", "prepend", "rewrite", "chmod", "delete"}).Draw(rt, "edit")
		switch edit {
		case "append":
			r.Write("f", applied+someFile.Draw(rt, "more"))
		case "prepend":
			r.Write("f", someFile.Draw(rt, "more")+applied)
		case "rewrite":
			r.Write("f", someFile.Draw(rt, "other"))
		case "chmod":
			r.chmod("f", 0o666)
		case "delete":
			r.must(os.Remove(r.Path("f")))
		}
		request := r.request(s)
		request.Check = true
		report, err := r.engine.Apply(t.Context(), request)
		wouldChange := err != nil || report.Resources[0].Changed
		if drifted := r.drifted() != nil; drifted != wouldChange || edit == "none" && drifted {
			rt.Fatalf("drifted is %v, but applying again gives %+v, %v", drifted, report, err)
		}
		seen[wouldChange]++
	})
	if min(seen[true], seen[false]) < ran/10 {
		t.Errorf("too few cases on one side: %v", seen)
	}
}

func TestAnyBatchSettlesOrIsRefused(t *testing.T) {
	r := newRig(t)
	accepted := 0
	ran := check(t, "400", func(rt *rapid.T) {
		_ = os.Remove(r.State)
		before := someFile.Draw(rt, "before")
		r.chmod(r.Write("f", before), 0o644)
		specs := rapid.SliceOfN(someSpec, 1, 4).Draw(rt, "specs")
		if at := rapid.IntRange(0, 7).Draw(rt, "absent"); at < len(specs) {
			specs[at] = with(specs[at], "state", "absent")
		}
		if _, err := r.try(specs...); err != nil {
			if r.Read("f") != before {
				rt.Fatalf("%v, but the file changed", err)
			}
			return
		}
		accepted++
		if again, err := r.try(specs...); err != nil || again.Summary().Changed > 0 {
			rt.Fatalf("the second run gave %+v, %v", again, err)
		}
		if r.Exists(r.State) && r.drifted() != nil {
			rt.Fatalf("drift right after apply")
		}
	})
	if accepted < ran/4 {
		t.Errorf("only %d batches were accepted", accepted)
	}
}

func TestAnyLineInAnyBytesSettlesAndSparesTheRest(t *testing.T) {
	r := newRig(t)
	pieces := rapid.OneOf(someLine, rapid.SampledFrom([]string{"\n", "\r\n", "\r", "\ufeff", "\x00", "=", " "}),
		rapid.Map(rapid.SliceOfN(rapid.Byte(), 1, 4), func(b []byte) string { return string(b) }))
	anyText := rapid.Map(rapid.SliceOfN(pieces, 0, 12), func(parts []string) string { return strings.Join(parts, "") })
	split := func(content string) []string {
		separator := "\n"
		if !strings.Contains(content, "\n") {
			separator = "\r"
		}
		return strings.SplitAfter(strings.TrimPrefix(content, "\ufeff"), separator)
	}
	accepted := 0
	ran := check(t, "600", func(rt *rapid.T) {
		_ = os.Remove(r.State)
		before := anyText.Draw(rt, "before")
		text := "x" + strings.NewReplacer("\r", "", "\n", "").Replace(anyText.Draw(rt, "line"))
		text = rapid.OneOf(rapid.Just(text), someLine).Draw(rt, "either")
		r.Write("f", before)
		report, err := r.try(line("f", text))
		after := r.Read("f")
		if err != nil {
			if after != before {
				rt.Fatalf("%v, but the file changed", err)
			}
			return
		}
		accepted++
		if again, err := r.try(line("f", text)); err != nil || again.Resources[0].Changed {
			rt.Fatalf("the second run gave %+v, %v", again, err)
		}
		rest, ours := after, append([]string{text}, report.Resources[0].Replaced...)
		for _, old := range split(before) {
			if slices.Contains(ours, strings.TrimSuffix(strings.TrimSuffix(old, "\n"), "\r")) {
				continue
			}
			var found bool
			_, rest, found = strings.Cut(rest, old)
			if !found {
				rt.Fatalf("%q is lost from %q", old, after)
			}
		}
	})
	if accepted < ran*2/3 {
		t.Errorf("only %d edits were accepted", accepted)
	}
}
