package engine_test

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/lock"
)

func TestWritersWithDifferentStateFilesLoseNoLine(t *testing.T) {
	r := newRig(t)
	var writers sync.WaitGroup
	for i := range 40 {
		// Each state file sits beside the other half's managed file.
		dirs := []string{"a/new", "b/new"}
		other, err := engine.New(engine.Config{StateFile: r.Path(fmt.Sprintf("%s/state%d.json", dirs[i%2], i%4)), LockFile: r.Path("none/lock")})
		r.must(err)
		request := r.request(line(dirs[1-i%2]+"/deep/f", fmt.Sprint("k", i)))
		writers.Go(func() {
			if _, err := other.Apply(t.Context(), request); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	r.want("lines", strings.Count(r.Read("a/new/deep/f")+r.Read("b/new/deep/f"), "\n"), 40)
}

// holdDir takes the kernel lock as another process would.
func (r *rig) holdDir(name string) *os.File {
	r.must(os.MkdirAll(r.Path(name), 0o755))
	dir, err := os.Open(r.Path(name))
	r.must(err)
	r.must(syscall.Flock(int(dir.Fd()), syscall.LOCK_EX))
	return dir
}

func TestConcurrentOperationsLoseNoClaim(t *testing.T) {
	r := newRig(t)
	var writers sync.WaitGroup
	for i := range 50 {
		request := r.request(line("f", fmt.Sprint("k", i)))
		writers.Go(func() {
			if _, err := r.engine.Apply(t.Context(), request); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	r.want("claims", len(r.claims()), 50)
	r.want("operations", r.engine.Stats().Operations, 50)
}

func TestQueueWaitIsBounded(t *testing.T) {
	r := newRig(t)
	r.configure(engine.Config{QueueTimeout: 20 * time.Millisecond})
	dir := r.holdDir("busy")
	if err := r.refuse("kernel lock on "+r.Path("busy"), file("busy/below/f", "")); !errors.Is(err, lock.ErrQueueTimeout) {
		t.Errorf("%v is not ErrQueueTimeout", err)
	}
	r.apply(file("../home/f", ""))
	r.must(dir.Close())
	r.apply(file("busy/below/f", ""))
}

func TestOnlyAChangeWaitsForAForeignLock(t *testing.T) {
	r := newRig(t)
	settled := file("d/f", "x")
	r.apply(settled, file("d/edited", "x"))
	r.Write("d/edited", "by hand")
	holder := r.holdDir("..")

	causes, done := make(chan string, 1), make(chan error)
	writer, change := r.engine, r.request(file("d/f", "y"))
	go func() {
		_, err := writer.Apply(lock.WithNotice(t.Context(), func(cause string) { causes <- cause }), change)
		done <- err
	}()
	cause := <-causes
	status, err := r.engine.LockStatus(t.Context())
	r.must(err)
	r.want("the cause names the directory", strings.HasSuffix(cause, "holds the kernel lock on "+r.Path("..")), true)
	if runtime.GOOS == "linux" {
		r.want("the cause names the holder", strings.Contains(cause, fmt.Sprintf("(pid %d)", os.Getpid())), true)
		r.want("the status", status.Obstacle, cause)
	}

	// None of these waits, not even behind the change that does.
	r.configure(engine.Config{QueueTimeout: time.Nanosecond})
	lease, err := r.engine.Lock(t.Context(), "apply")
	r.must(err)
	r.apply(settled)
	r.wantDrift("d/edited")
	r.must(lease.Release())

	r.must(holder.Close())
	r.must(<-done)
	r.wantFile("d/f", "y")
}

func TestAWaitThatNobodyHearsIsAWarning(t *testing.T) {
	r := newRig(t)
	r.configure(engine.Config{QueueTimeout: 1500 * time.Millisecond})
	defer r.holdDir("d").Close()
	report, err := r.try(file("d/f", ""))
	r.want("timed out", errors.Is(err, lock.ErrQueueTimeout), true)
	r.want("warned", strings.Contains(strings.Join(report.Warnings, ""), "holds the kernel lock on "+r.Path("d")), true)
}

func TestOthersMayLockAboveASlowWrite(t *testing.T) {
	r := newRig(t)
	r.Write("d/f", "old")
	flock := r.Command("flock").Path
	r.apply(file("d/f", "new", "validate", flock+" -n "+r.Dir+" true %s"))

	// The release, holding a directory above, records something meanwhile.
	release := r.Release().Command("ensure").Path
	r.Write("site.yml", fmt.Sprintf("resources: [{kind: line, path: %s, line: release}, {kind: dir, path: %s}]", r.Path("d/f"), r.Path("../other")))
	once := r.Write("once", fmt.Sprintf("test -e %s || %s apply --state-file %s --lock-file %s %s", r.Path("../other"), release, r.State, r.Path("../lock"), r.Path("site.yml")))
	_, err := r.try(line("d/f", "ours", "validate", "sh "+once+" %s"))
	r.must(err)
	r.wantFile("d/f", "new\nrelease\nours\n")
	r.wantDrift()
}

func TestLockTimeoutWaitsForTheHolder(t *testing.T) {
	r := newRig(t)
	lease, err := r.engine.Lock(t.Context(), "holder")
	r.must(err)
	r.apply(file("own", ""))

	r.configure(engine.Config{})
	if err := r.refuse("held by holder", file("f", "")); !errors.Is(err, lock.ErrHeld) {
		t.Errorf("%v is not ErrHeld", err)
	}
	_, err = r.engine.Obey(t.Context())
	r.want("Obey fails", errors.Is(err, lock.ErrHeld), true)

	r.configure(engine.Config{LockTimeout: time.Minute})
	time.AfterFunc(20*time.Millisecond, func() { _ = lease.Release() })
	_, err = r.try(file("f", ""))
	r.must(err)
}

func TestReleaseLeavesSomeoneElsesLockFile(t *testing.T) {
	r := newRig(t)
	lease, err := r.engine.Lock(t.Context(), "holder")
	r.must(err)
	r.must(os.Remove(r.State + ".lock"))
	r.Write(r.State+".lock", "theirs")
	r.must(lease.Release())
	r.wantFile(r.State+".lock", "theirs")
}

func TestDriftNeverSeesAnOperationInProgress(t *testing.T) {
	r := newRig(t)
	r.apply(file("f", "start"))
	writer, requests := r.engine, []engine.Request{r.request(file("f", "a")), r.request(file("f", "bb", "in_place", true))}
	r.configure(engine.Config{})
	done := make(chan error, 1)
	go func() {
		var err error
		for i := 0; i < 60 && err == nil; i++ {
			_, err = writer.Apply(t.Context(), requests[i%2])
		}
		done <- err
	}()
	for len(done) == 0 {
		r.wantDrift()
	}
	r.must(<-done)
}
