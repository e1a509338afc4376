package benchmarks

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

// BenchmarkManyWriters shows what waiting costs: the processor time of many
// writers of one file at once, beside that of the same writers one by one.
func BenchmarkManyWriters(b *testing.B) {
	shrink, _ := strconv.Atoi(os.Getenv("ENSURE_BENCH_SHRINK"))
	writers := 1000 / max(shrink, 1)
	fmt.Printf("\n%d writers of one line each, beside two busy loops\n", writers)
	for range 2 {
		busy := testlab.New(b).Command("sh", "-c", "while :; do :; done")
		if err := busy.Start(); err != nil {
			b.Fatal(err)
		}
		b.Cleanup(func() { _, _ = busy.Process.Kill(), busy.Wait() })
	}
	var alone time.Duration
	for _, atOnce := range []int{1, 100} {
		lab := testlab.New(b)
		script := fmt.Sprintf(`seq %d | xargs -P %d -I N "$0" line f "keyN yes"`, writers, atOnce)
		cmd, start := lab.Command("sh", "-c", script, testlab.Built(b, "ensure")), time.Now()
		out := lab.Capture(cmd)
		lines := strings.Count(lab.Read("f"), "\n")
		if out.Code != 0 || lines != writers {
			b.Fatalf("%d at a time: exit %d, with %d lines\n%.2000s", atOnce, out.Code, lines, out.Stderr)
		}
		used := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		if atOnce == 1 {
			alone = used
		}
		fmt.Printf("  %3d at a time: none failed; %6.2f s, and %6.2f s of processor time  %5.2fx\n",
			atOnce, time.Since(start).Seconds(), used.Seconds(), used.Seconds()/alone.Seconds())
	}
	b.ReportMetric(0, "ns/op")
}
