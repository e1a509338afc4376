package engine_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
)

// A doomed run is one operation, in a process that is killed before its At'th
// change to the disk. If FailAt is set, that change fails first.
type doomed struct {
	State      string
	Request    engine.Request
	At, FailAt int64
}

const doomedEnv = "ENSURE_TEST_DOOMED"

func init() {
	var d doomed
	if json.Unmarshal([]byte(os.Getenv(doomedEnv)), &d) != nil {
		return
	}
	var count atomic.Int64
	fsys.BeforeChange = func(string, string) error {
		switch n := count.Add(1); {
		case n >= d.At:
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			select {}
		case n == d.FailAt:
			return syscall.EIO
		}
		return nil
	}
	e, err := engine.New(engine.Config{StateFile: d.State})
	if err == nil {
		_, err = perform(context.Background(), e, d.Request)
	}
	if err != nil && d.FailAt == 0 {
		panic(err)
	}
	os.Exit(0)
}

// perform takes a request with an instance and no spec for a destroy.
func perform(ctx context.Context, e *engine.Engine, request engine.Request) (engine.Report, error) {
	if len(request.Specs) == 0 {
		return e.Destroy(ctx, *request.Instance, false)
	}
	return e.Apply(ctx, request)
}

// kill reports false if the run ended before it came to that point.
func (r *rig) kill(d doomed) bool {
	r.t.Helper()
	d.State = r.State
	data, err := json.Marshal(d)
	r.must(err)
	cmd := exec.Command(os.Args[0])
	cmd.Env = []string{doomedEnv + "=" + string(data), "PATH=" + os.Getenv("PATH")}
	out, err := cmd.CombinedOutput()
	if errors.Is(err, syscall.ENOEXEC) {
		r.t.Skip("under an emulator, starting a second copy of the test needs binfmt_misc")
	}
	if err != nil && (cmd.ProcessState == nil || cmd.ProcessState.Exited()) {
		r.t.Fatalf("%v\n%s", err, out)
	}
	return err != nil
}

// intercept has each change to the disk pass through before, one at a time.
func (r *rig) intercept(before func(op, path string) error) (stop func()) {
	var mu sync.Mutex
	usual := fsys.BeforeChange
	fsys.BeforeChange = func(op, path string) error {
		mu.Lock()
		defer mu.Unlock()
		return before(op, path)
	}
	stop = func() { fsys.BeforeChange = usual }
	r.t.Cleanup(stop)
	return stop
}

var backupTime = regexp.MustCompile(`\.\d{8}T[\d.]+Z~$`)

// contents gives the mode and content of all in the folder, hidden files too.
func (r *rig) contents() map[string]string {
	all := map[string]string{}
	r.must(filepath.Walk(r.Dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			content = r.Read(path)
		}
		all[backupTime.ReplaceAllString(strings.TrimPrefix(path, r.Dir), ".backup")] = info.Mode().String() + " " + content
		return nil
	}))
	return all
}

// A scenario sets a folder up, and returns the request to be interrupted.
type scenario func(*rig) engine.Request

func mixedBatch(r *rig) engine.Request {
	r.apply(file("claimed", "1"), file("gone", "gone"))
	for _, name := range []string{"replaced", "edited", "private", "was-file", "old/sub/a", "old/caf\xe9", "shut/f", "narrow/f"} {
		r.Write(name, "old "+name+"\n")
	}
	r.must(os.Link(r.Write("linked", "a long first version\n"), r.Path("twin")))
	r.must(os.Link(r.Path("old/sub/a"), r.Path("old/b")))
	r.must(os.Symlink("edited", r.Path("moved")))
	r.must(os.Symlink("private", r.Path("was-link")))
	r.t.Cleanup(func() { r.chmod("shut", 0o755) })
	return r.request(
		file("claimed", "2"), file("replaced", "new", "mode", "0640", "backup", true), line("edited", "k 1", "validate", "true %s"),
		file("linked", "short\n", "in_place", true), file("new/deep/f", "new"), of("link", "moved", "target", "replaced"),
		of("link", "link", "target", "edited"), of("file", "gone", "state", "absent", "backup", true), of("mode", "private", "mode", "0600"),
		of("dir", "old", "state", "absent", "recursive", true), of("dir", "shut", "mode", "0555"), of("dir", "narrow", "mode", "0750"),
		file("shut/f", "new"),
		of("link", "was-file", "target", "edited", "force", true), file("was-link", "new", "follow", false, "backup", true),
	)
}

func create(r *rig) engine.Request {
	for _, name := range []string{"src/a", "src/b", "src/sub/new", "dst/a", "dst/b"} {
		r.Write(name, name)
	}
	request := r.request(of("tree", "dst", "source", "src"))
	request.Instance = &engine.Instance{Token: "killed.first", Run: "killed"}
	return request
}

func createLine(r *rig) engine.Request {
	r.Write("conf", "Port 22\n")
	request := r.request(line("conf", "Port 2222"))
	request.Instance = &engine.Instance{Token: "killed.first", Run: "killed"}
	return request
}

func destroy(r *rig) engine.Request {
	request := create(r)
	report, err := r.engine.Apply(r.t.Context(), request)
	r.must(err)
	return engine.Request{Instance: &engine.Instance{Token: "killed.first", Receipt: report.Receipt}}
}

var scenarios = map[string]scenario{"mixed batch": mixedBatch, "create": create, "create a line": createLine, "destroy": destroy}

// An outcome is what a scenario leaves when nothing goes wrong.
type outcome struct {
	contents map[string]string
	claims   []string
	// changes lists the calls that changed the disk.
	changes []string
}

func undisturbed(t *testing.T, setUp scenario) (o outcome) {
	r := newRig(t)
	request := setUp(r)
	stop := r.intercept(func(op, path string) error {
		o.changes = append(o.changes, op+" "+filepath.Base(path))
		return nil
	})
	_, err := perform(t.Context(), r.engine, request)
	r.must(err)
	stop()
	o.contents, o.claims = r.contents(), r.claims()
	return o
}

// recordedAt returns the number of the change that renames the state file.
func (o outcome) recordedAt() int64 {
	for i, change := range o.changes {
		if change == "replace state.json" {
			return int64(i + 1)
		}
	}
	panic("the state file was not written")
}

// wantRecovery checks what a killed run left, and then runs it again, as
// Terraform would: a create comes back under another token.
func (r *rig) wantRecovery(request engine.Request, before map[string]string, want outcome) {
	r.t.Helper()
	isWhole := func(name, found string) bool {
		content := func(described string) string { return described[min(len(described), 10):] }
		return content(found) == content(before[name]) || content(found) == content(want.contents[name])
	}
	for name, found := range r.contents() {
		if inPlace := name == "/linked" || name == "/twin"; !inPlace && !strings.Contains(name, ".ensure-") && !isWhole(name, found) {
			r.t.Fatalf("%s is neither old nor new: %q", name, found)
		}
	}

	// Any run clears up, and leaves on record just what is so.
	_, err := r.engine.Forget(r.t.Context(), engine.Selector{Manager: "nobody"})
	r.must(err)
	for name, found := range r.contents() {
		if strings.Contains(name, ".ensure-") || !isWhole(name, found) {
			r.t.Fatalf("after recovery, %s holds %q", name, found)
		}
	}
	if r.Exists(r.State) {
		r.wantDrift()
	}

	isCreate := request.Instance != nil && len(request.Specs) > 0
	if isCreate {
		request.Instance = &engine.Instance{Token: "second"}
	}
	report, err := perform(r.t.Context(), r.engine, request)
	r.must(err)
	r.want("the folder after the next run", r.contents(), want.contents)
	r.want("the claims after the next run", r.claims(), want.claims)
	r.wantDrift()
	if isCreate {
		_, err := r.engine.Destroy(r.t.Context(), engine.Instance{Token: "second", Receipt: report.Receipt}, false)
		r.must(err)
		r.want("the folder after destroy", r.contents(), before)
		r.want("the claims after destroy", r.claims(), []string(nil))
	}
	kept, _ := filepath.Glob(r.State + ".originals/*")
	hidden, _ := filepath.Glob(filepath.Dir(r.State) + "/.*")
	r.want("what is left beside the state file", append(kept, hidden...), []string(nil))
}

func TestKillAtEveryChange(t *testing.T) {
	for name, setUp := range scenarios {
		want := undisturbed(t, setUp)
		for at, change := range want.changes {
			t.Run(fmt.Sprintf("%s/%d %s", name, at+1, change), func(t *testing.T) {
				t.Parallel()
				r := newRig(t)
				request := setUp(r)
				before := r.contents()
				r.want("killed", r.kill(doomed{Request: request, At: int64(at + 1)}), true)
				r.wantRecovery(request, before, want)
			})
		}
	}
}

func TestKillWhilePuttingBackOrRecovering(t *testing.T) {
	for _, name := range []string{"mixed batch", "create"} {
		setUp := scenarios[name]
		want := undisturbed(t, setUp)
		last := want.recordedAt()
		for _, recovering := range []bool{false, true} {
			t.Run(fmt.Sprint(name, "/recovering=", recovering), func(t *testing.T) {
				t.Parallel()
				for at, killed := int64(1), true; killed; at++ {
					r := newRig(t)
					request := setUp(r)
					before := r.contents()
					if recovering {
						r.kill(doomed{Request: request, At: last - 6})
						killed = r.kill(doomed{Request: r.request(of("file", "none", "state", "forgotten")), At: at})
					} else {
						killed = r.kill(doomed{Request: request, FailAt: last, At: last + at})
					}
					r.wantRecovery(request, before, want)
				}
			})
		}
	}
}

func TestErrorAtEveryChangePutsEverythingBack(t *testing.T) {
	for name, setUp := range scenarios {
		want := undisturbed(t, setUp)
		for at, change := range want.changes {
			t.Run(fmt.Sprintf("%s/%d %s", name, at+1, change), func(t *testing.T) {
				r := newRig(t)
				request := setUp(r)
				before, entries, count := r.contents(), r.entries(), 0
				stop := r.intercept(func(string, string) error {
					count++
					if count != at+1 {
						return nil
					}
					if at%2 == 0 && int64(at) < want.recordedAt() {
						panic("injected")
					}
					return syscall.EIO
				})
				report, err := perform(t.Context(), r.engine, request)
				stop()
				r.configure(engine.Config{})
				// The state file's rename and its sync are the last steps that can be taken back.
				if err == nil || int64(at) > want.recordedAt() {
					r.want("the claims", r.claims(), want.claims)
					r.want("changes are reported", report.Summary().Changed > 0, true)
					return
				}
				r.want("the cause is kept", errors.Is(err, syscall.EIO) || strings.Contains(err.Error(), "internal error"), true)
				r.want("the folder", r.contents(), before)
				r.want("the record", r.entries(), entries)
				r.want("changes reported", report.Summary().Changed, 0)
				r.wantRecovery(request, before, want)
			})
		}
	}
}

// A kill cannot show what a power failure would, so this pins the order of the syncs.
func TestAChangeSyncsFiveTimesInOrder(t *testing.T) {
	want := undisturbed(t, func(r *rig) engine.Request {
		r.apply(file("f", "old"))
		return r.request(file("f", "new"))
	})
	var durable []string
	for _, change := range want.changes {
		if strings.HasPrefix(change, "sync") || strings.HasPrefix(change, "replace") {
			durable = append(durable, change)
		}
	}
	newRig(t).want("syncs and renames", durable, []string{
		"sync f", "sync state.json", "sync state.json.intent", "replace f", "sync work", "replace state.json", "sync state",
	})
}

func TestCheckSeesAnInterruptedRunAndLeavesIt(t *testing.T) {
	want, r := undisturbed(t, createLine), newRig(t)
	request := createLine(r)
	r.kill(doomed{Request: request, At: want.recordedAt()})
	before, other := r.everything(), r.request(line("conf", "Port 1", "manager", "other"))
	other.Check = true
	_, err := r.engine.Apply(t.Context(), other)
	r.want("the claim is defended", strings.Contains(fmt.Sprint(err), "cli claims"), true)
	r.wantDrift()
	r.want("what reading leaves", r.everything(), before)
}

func TestTheReleaseCannotLoseAnInterruptedRunsOriginal(t *testing.T) {
	want, r := undisturbed(t, createLine), newRig(t)
	request := createLine(r)
	r.kill(doomed{Request: request, At: want.recordedAt()})
	r.Release().MustRun("ensure", "line", "conf", "User me")
	request.Instance = &engine.Instance{Token: "second"}
	report, err := r.engine.Apply(t.Context(), request)
	r.must(err)
	_, err = r.engine.Destroy(t.Context(), engine.Instance{Token: "second", Receipt: report.Receipt}, false)
	r.must(err)
	r.wantFile("conf", "Port 22\nUser me\n")
}

func TestACreateTakesThePlaceOnlyOfOneThatARunDiedWithoutStoring(t *testing.T) {
	for ending, want := range map[string]string{"died": "Port 22\n", "died long ago": "Port 2222\n", "stored": "Port 2222\n", "goes on": "Port 2222\n"} {
		t.Run(ending, func(t *testing.T) {
			r := newRig(t)
			request, first := createLine(r), r.engine
			if ending == "goes on" {
				_, err := first.Apply(t.Context(), request)
				r.must(err)
			} else {
				r.kill(doomed{Request: request, At: math.MaxInt64})
			}
			runs, _ := filepath.Glob(r.State + ".run.*")
			r.want("runs", len(runs), 1)
			switch ending {
			case "stored":
				_, err := first.Apply(t.Context(), engine.Request{Stored: "killed"})
				r.must(err)
			case "died long ago":
				r.must(os.Chtimes(runs[0], time.Time{}, time.Now().AddDate(0, -2, 0)))
			}

			r.configure(engine.Config{})
			request.Instance = &engine.Instance{Token: "next.second", Run: "next"}
			report, err := r.engine.Apply(t.Context(), request)
			r.must(err)
			r.want("it says so", len(report.Warnings) == 1, ending == "died")
			_, err = r.engine.Apply(t.Context(), engine.Request{Stored: "next"})
			r.must(err)
			r.want("the first run's file stays", r.Exists(runs[0]), ending == "died" || ending == "goes on")
			_, err = r.engine.Destroy(t.Context(), engine.Instance{Token: "next.second", Receipt: report.Receipt}, false)
			r.must(err)
			r.wantFile("conf", want)
			runtime.KeepAlive(first)
		})
	}
}

func TestDestroyNamesAnOriginalThatALostTokenHolds(t *testing.T) {
	r := newRig(t)
	request := createLine(r)
	var report engine.Report
	for _, token := range []string{"lost", "another"} {
		var err error
		request.Instance = &engine.Instance{Token: token}
		report, err = r.engine.Apply(t.Context(), request)
		r.must(err)
	}
	report, err := r.engine.Destroy(t.Context(), engine.Instance{Token: "another", Receipt: report.Receipt}, false)
	r.must(err)
	_, original, _ := strings.Cut(strings.Join(report.Warnings, ""), "what it replaced is in ")
	r.want("the original", strings.Contains(r.Read(original), "Port 22"), true)
}

func TestLogOfANewerReleaseOrAnotherUserIsRefused(t *testing.T) {
	r := newRig(t)
	r.apply(file("f", ""))
	r.Write(r.State+".intent", `{"version":2,"steps":{}}`)
	_ = r.refuse("upgrade ensure", file("f", "new"))
	if os.Geteuid() == 0 {
		r.must(os.Chown(r.Write(r.State+".intent", ""), nobody, nobody))
		_ = r.refuse("not to the state file's owner", file("f", "new"))
		_ = r.refuse("not to the state file's owner", file("f", "new"))
	}
}
