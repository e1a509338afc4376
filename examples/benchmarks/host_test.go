package benchmarks

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// recordedFiles returns a lab whose state file and SUMS both cover the same files.
func recordedFiles(b *testing.B, files, size int) *testlab.Lab {
	lab := testlab.New(b)
	random, content := rand.NewChaCha8([32]byte{}), make([]byte, size)
	var site strings.Builder
	site.WriteString("resources:\n")
	for i := range files {
		_, _ = random.Read(content)
		name := fmt.Sprintf("files/%d/%d", i/1000, i)
		lab.Write(name, string(content))
		fmt.Fprintf(&site, "- {kind: file, path: %s, source: %[1]s}\n", name)
	}
	lab.MustRun("ensure", "apply", lab.Write("site.yml", site.String()))
	lab.MustRun("sh", "-c", "find files -type f -exec sha256sum {} + >SUMS")
	return lab
}

func BenchmarkDrift(b *testing.B) {
	// One edited file shows that each contender reads the bytes.
	const edited = "files/0/7"
	check := func(name string, lab *testlab.Lab, exit int, program string, args ...string) contender {
		lab.Write(edited, strings.Repeat("x", 16<<10))
		return contender{name: name, exit: exit, command: func() *exec.Cmd { return lab.Command(program, args...) },
			result: func(stdout string) string {
				path, _, _ := strings.Cut(strings.TrimPrefix(stdout, lab.Dir+"/"), ":")
				return fmt.Sprint(path, strings.Count(stdout, "\n"))
			}}
	}
	lab, larger := recordedFiles(b, 10_000, 16<<10), recordedFiles(b, 100_000, 16<<10)
	race{workload: "Drift over 10,000 files of 16 KB", rounds: 9, contenders: []contender{
		check("ensure drift", lab, 3, "ensure", "drift"),
		check("sha256sum -c", lab, 1, "sha256sum", "-c", "--quiet", "SUMS"),
		check("ensure drift, ten times the files", larger, 3, "ensure", "drift"),
	}}.run(b)
}

func BenchmarkUnchangedLine(b *testing.B) {
	unchanged := func(name string, entries int) contender {
		lab := recordedFiles(b, entries-1, 16)
		lab.MustRun("ensure", "line", "app.conf", "Port 22")
		return contender{name: name, command: func() *exec.Cmd { return lab.Command("ensure", "line", "--", "app.conf", "Port 22") },
			result: func(stdout string) string {
				if stdout != "unchanged\n" {
					b.Fatalf("%s printed %q", name, stdout)
				}
				return stdout
			}}
	}
	lab := testlab.New(b)
	race{workload: "One unchanged line, beside starting the program", rounds: 101, contenders: []contender{
		{name: "ensure --version", command: func() *exec.Cmd { return lab.Command("ensure", "--version") }},
		unchanged("ensure line, 1,000 entries in the state", 1000),
		unchanged("ensure line, 10,000 entries", 10_000),
	}}.run(b)
}

func BenchmarkLargeSource(b *testing.B) {
	lab := testlab.New(b)
	lab.MustRun("sh", "-c", "head -c 1073741824 /dev/urandom >source")
	copier := func(name, program string, args ...string) contender {
		return contender{name: name, prepare: func() { _ = os.Remove(lab.Path("copy")) },
			command: func() *exec.Cmd { return lab.Command(program, args...) },
			result:  func(string) string { return lab.MustRun("cksum", "copy").Stdout }}
	}
	race{workload: "A source of 1 GB", rounds: 3, contenders: []contender{
		copier("ensure file --source", "ensure", "file", "copy", "--source", "source"),
		copier("cp, then sync", "sh", "-c", "cp source copy && sync copy"),
	}}.run(b)
}
