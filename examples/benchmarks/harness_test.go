// Package benchmarks times the suite beside its peers. `make bench` runs it.
package benchmarks

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// A contender is one way to do a workload.
type contender struct {
	name string
	// prepare runs before each round and is not timed. It may be nil.
	prepare func()
	// command returns the process to time.
	command func() *exec.Cmd
	// exit is the exit code that counts as success.
	exit int
	// result says what the round achieved, given its stdout. All contenders
	// that have one must agree.
	result func(stdout string) string
}

// A race runs contenders in turn, round after round, so that they share the
// machine's noise.
type race struct {
	workload string
	// rounds is 5 unless set. ENSURE_BENCH_ROUNDS overrides it.
	rounds int
	// contenders begins with ours. The others are compared with it: a peer, a
	// floor, or ours at ten times the size.
	contenders []contender
}

type sample struct {
	seconds float64
	peakMB  float64
}

// run prints, for each contender, its median time, its peak memory, and how
// many times as long as ours it took: the median and range over the rounds.
func (r race) run(b *testing.B) {
	b.Helper()
	asked, _ := strconv.Atoi(os.Getenv("ENSURE_BENCH_ROUNDS"))
	rounds := cmp.Or(asked, r.rounds, 5)
	samples := make([][]sample, len(r.contenders))
	for range rounds {
		var results []string
		for i, c := range r.contenders {
			s, stdout := c.measure(b)
			samples[i] = append(samples[i], s)
			if c.result == nil {
				continue
			}
			results = append(results, c.result(stdout))
			if results[len(results)-1] != results[0] {
				b.Fatalf("%s: %s gave another result:\n%.2000s\nnot:\n%.2000s", r.workload, c.name, results[len(results)-1], results[0])
			}
		}
	}

	fmt.Printf("\n%s (%d rounds)\n", r.workload, rounds)
	for i, c := range r.contenders {
		var seconds, peaks, ratios []float64
		for round, s := range samples[i] {
			seconds, peaks = append(seconds, s.seconds), append(peaks, s.peakMB)
			ratios = append(ratios, s.seconds/samples[0][round].seconds)
		}
		fmt.Printf("  %-44s %9.3f s %6.0f MB", c.name, median(seconds), slices.Max(peaks))
		if i > 0 {
			fmt.Printf("  %7.2fx (%.2f to %.2f)", median(ratios), slices.Min(ratios), slices.Max(ratios))
		}
		fmt.Println()
	}
	b.ReportMetric(0, "ns/op")
}

func (c contender) measure(b *testing.B) (sample, string) {
	b.Helper()
	if c.prepare != nil {
		c.prepare()
	}
	cmd := c.command()
	report := filepath.Join(b.TempDir(), "sample")
	self, err := os.Executable()
	if err != nil {
		b.Fatal(err)
	}
	cmd.Path, cmd.Args = self, append([]string{self, timerFlag, report, cmd.Path}, cmd.Args[1:]...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != c.exit {
		b.Fatalf("%s: %v, want exit %d\n%.4000s\n%.4000s", c.name, err, c.exit, &stdout, &stderr)
	}
	var s sample
	data, _ := os.ReadFile(report)
	if _, err := fmt.Sscan(string(data), &s.seconds, &s.peakMB); err != nil {
		b.Fatalf("%s did not run: %s", c.name, &stderr)
	}
	return s, stdout.String()
}

// timerFlag makes this program time one command. Linux starts a child's peak
// memory at its parent's, so the parent must be one that holds no fixtures.
const timerFlag = "-time-command"

func TestMain(m *testing.M) {
	if len(os.Args) > 3 && os.Args[1] == timerFlag {
		os.Exit(timeCommand(os.Args[2], exec.Command(os.Args[3], os.Args[4:]...)))
	}
	os.Exit(m.Run())
}

func timeCommand(report string, cmd *exec.Cmd) (exit int) {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)
	if cmd.ProcessState != nil {
		peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
		if runtime.GOOS == "darwin" { // counts bytes, where Linux counts kilobytes
			peak /= 1024
		}
		err = os.WriteFile(report, fmt.Append(nil, elapsed.Seconds(), peak), 0o600)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	return cmd.ProcessState.ExitCode()
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
