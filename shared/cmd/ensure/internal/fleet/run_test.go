package fleet

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func hostsNamed(names string) (hosts []Host) {
	for name := range strings.FieldsSeq(names) {
		hosts = append(hosts, Host{Name: name})
	}
	return hosts
}

func TestRunKeepsToItsBound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		var running, most, told int
		change := func(by int) {
			mu.Lock()
			defer mu.Unlock()
			running += by
			most = max(most, running)
		}
		start := time.Now()
		pace := Pace{Parallel: 3, Progress: func(done, _, _ int) { told = done }}
		Run(t.Context(), hostsNamed("slow a b c d e f"), pace, func(_ context.Context, host Host) (int, Status, error) {
			change(1)
			defer change(-1)
			time.Sleep(time.Duration(len(host.Name)) * time.Second)
			return 0, OK, nil
		})
		if took := time.Since(start); most != 3 || told != 7 || took != 4*time.Second {
			t.Errorf("%d ran at once and %d were counted, in %v", most, told, took)
		}
	})
}

func TestRunStops(t *testing.T) {
	for _, c := range []struct {
		hosts string
		pace  Pace
		want  string
	}{
		{"bad panic a", Pace{Parallel: 1}, "[failed failed ok]"},
		{"bad a bad b", Pace{Parallel: 1, MaxFailures: 2}, "[failed ok failed skipped]"},
		{"a bad b", Pace{Parallel: 2, MaxFailures: 1}, "[ok failed skipped]"},
		{"partly a", Pace{Parallel: 1, MaxFailures: 1}, "[failed skipped]"},
		{"hung a", Pace{Parallel: 1, HostTimeout: time.Minute}, "[failed ok]"},
		{"a interrupt b", Pace{Parallel: 1}, "[ok ok skipped]"},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			outcomes := Run(ctx, hostsNamed(c.hosts), c.pace, func(ctx context.Context, host Host) (int, Status, error) {
				switch host.Name {
				case "bad":
					time.Sleep(time.Millisecond)
					return 0, OK, errors.New("bad")
				case "partly":
					return 0, Failed, nil
				case "panic":
					panic("bug")
				case "hung":
					<-ctx.Done()
					return 0, OK, context.Cause(ctx)
				case "interrupt":
					interrupt()
				}
				time.Sleep(time.Second)
				return 0, OK, nil
			})
			if got := fmt.Sprint(Statuses(outcomes)); got != c.want || Exit(Statuses(outcomes)...) == nil {
				t.Errorf("%s: got %s, want %s and a failure", c.hosts, got, c.want)
			}
		})
	}
}
