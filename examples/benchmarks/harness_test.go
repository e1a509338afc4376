// Package benchmarks times the suite beside its peers. `make bench` runs it.
package benchmarks

import (
	"bytes"
	"cmp"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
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
	// rounds is 5 unless set.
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
	rounds := cmp.Or(r.rounds, 5)
	samples := make([][]sample, len(r.contenders))
	for range rounds {
		var results []string
		for i, c := range r.contenders {
			s, stdout := c.measure(b)
			samples[i] = append(samples[i], s)
			if c.result == nil {
				continue
			}
			if results = append(results, c.result(stdout)); results[len(results)-1] != results[0] {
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
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)
	if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != c.exit {
		b.Fatalf("%s: %v, want exit %d\n%.4000s\n%.4000s", c.name, err, c.exit, &stdout, &stderr)
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // counts bytes, where Linux counts kilobytes
		peak /= 1024
	}
	return sample{seconds: elapsed.Seconds(), peakMB: peak}, stdout.String()
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
