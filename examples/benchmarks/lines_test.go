package benchmarks

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// manyLines returns a lab with a file of so many settings, and an apply file
// that adds more. With byPattern, each new line has a regexp of its own.
func manyLines(b *testing.B, existing, added int, byPattern bool) (lab *testlab.Lab, reset func()) {
	var file, batch strings.Builder
	for i := range existing {
		fmt.Fprintf(&file, "setting_%06d = some value\n", i)
	}
	batch.WriteString("resources:\n")
	for i := range added {
		pattern := ""
		if byPattern {
			pattern = fmt.Sprintf(`, regexp: '^#?\s*added_%d\b'`, i)
		}
		fmt.Fprintf(&batch, "- {kind: line, path: app.conf, line: added_%d = 1%s}\n", i, pattern)
	}
	lab = testlab.New(b)
	lab.Write("lines.yml", batch.String())
	return lab, func() {
		_ = os.Remove(lab.State)
		lab.Write("app.conf", file.String())
	}
}

func BenchmarkHistory(b *testing.B) {
	changing := func(name, whose string, args func(round int) []string) contender {
		lab, round := testlab.New(b), 0
		lab.Write("app.conf", strings.Repeat("# a comment of the usual length in a configuration file\n", 100))
		lab.Setenv("ENSURE_HISTORY", whose)
		return contender{name: name, command: func() *exec.Cmd {
			round++
			return lab.Command("ensure", args(round)...)
		}}
	}
	line := func(round int) []string { return []string{"line", "app.conf", fmt.Sprint("Port ", round)} }
	race{workload: "One changed line, with and without its text in the history", rounds: 201, contenders: []contender{
		changing("history off", "off", line),
		changing("history public", "public", line),
	}}.run(b)
}

func BenchmarkManyLines(b *testing.B) {
	run := func(name string, lab *testlab.Lab, prepare func(), args ...string) contender {
		return contender{name: name, prepare: prepare, command: func() *exec.Cmd { return lab.Command("ensure", args...) }}
	}
	lab, reset := manyLines(b, 100_000, 300, false)
	patterns, resetPatterns := manyLines(b, 100_000, 300, true)
	race{workload: "300 new lines in a file of 2.8 MB", contenders: []contender{
		run("ensure apply", lab, reset, "apply", "lines.yml"),
		run("ensure drift", lab, nil, "drift"),
		run("ensure apply, each by its own regexp", patterns, resetPatterns, "apply", "lines.yml"),
	}}.run(b)

	few, resetFew := manyLines(b, 0, 1000, false)
	many, resetMany := manyLines(b, 0, 10_000, false)
	drifted := func(name string, args ...string) contender {
		c := run(name, many, func() { many.Write("app.conf", strings.ReplaceAll(many.Read("app.conf"), "\n", "x\n")) }, args...)
		c.exit = 3
		return c
	}
	race{workload: "Line claims on one file", contenders: []contender{
		run("1,000, first run", few, resetFew, "apply", "lines.yml"),
		run("10,000, first run", many, resetMany, "apply", "lines.yml"),
		run("10,000, planned again", many, nil, "apply", "lines.yml", "--check"),
		run("10,000, and one more line", many, nil, "line", "app.conf", "more = 1"),
		run("10,000, drift", many, nil, "drift"),
		drifted("10,000, all edited, drift", "drift"),
		drifted("10,000, all edited, planned again", "apply", "lines.yml", "--check"),
		drifted("10,000, all edited, repair planned", "repair", "--check"),
	}}.run(b)
}
