package remote_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// same asks both hosts, and wants one answer.
func same[T any](r *rig, remote, local engine.Host, ask func(engine.Host) (T, error)) T {
	r.T.Helper()
	got, gotErr := ask(remote)
	want, wantErr := ask(local)
	if diff := cmp.Diff(want, got); diff != "" || fmt.Sprint(gotErr) != fmt.Sprint(wantErr) {
		r.T.Errorf("remote error %v, local error %v, results (-local +remote):\n%s", gotErr, wantErr, diff)
	}
	return got
}

func TestAnswersAreThoseOfALocalEngine(t *testing.T) {
	r := newRig(t)
	ctx, host, local := t.Context(), r.host(), r.local("")
	r.Write("site/a/index.html", "hello")
	r.Write("old.conf", "Port caf\xe9\n")
	specs := kind.List{
		r.file("empty", ""),
		r.file("latin1", "caf\xe9\x00\xff"),
		r.spec(map[string]any{"kind": "dir", "path": r.Path("dir"), "mode": "0750"}),
		r.spec(map[string]any{"kind": "line", "path": r.Path("old.conf"), "line": "Port \xfe", "create": false}),
		r.spec(map[string]any{"kind": "block", "path": r.Path("block"), "name": "b", "content": "text"}),
		r.spec(map[string]any{"kind": "mode", "path": r.Path("old.conf"), "mode": "0600"}),
		r.spec(map[string]any{"kind": "link", "path": r.Path("link"), "target": "empty"}),
		r.spec(map[string]any{"kind": "tree", "path": r.Path("www"), "source": r.Path("site")}),
	}
	plan := func(h engine.Host) (engine.Report, error) {
		return h.Apply(ctx, engine.Request{Specs: specs, Check: true, Diff: true})
	}
	if got := same(r, host, local, plan).Summary(); got.Changed != len(specs) {
		t.Errorf("the first plan: %+v", got)
	}
	var done, total int
	_, err := host.Apply(ctx, engine.Request{Specs: specs, Progress: func(d, t int) { done, total = d, t }})
	r.must(err)
	if done != total || total < len(specs) {
		t.Errorf("progress ended at %d of %d", done, total)
	}
	r.wantFile("latin1", "caf\xe9\x00\xff")
	r.wantFile("old.conf", "Port \xfe\n")
	r.wantFile("www/a/index.html", "hello")
	if got := same(r, host, local, plan).Summary(); got.Changed != 0 {
		t.Errorf("the second plan: %+v", got)
	}
	for _, spec := range append(specs, r.file("missing", ""), &kind.File{Common: kind.Common{Path: r.Path("empty")}}) {
		same(r, host, local, func(h engine.Host) (engine.Observation, error) { return h.Observe(ctx, spec) })
	}
	r.Write("empty", "edited")
	report := same(r, host, local, func(h engine.Host) (drift.Report, error) {
		return h.Drift(ctx, drift.Query{Paths: []string{r.Path("empty")}})
	})
	if len(report.Paths(drift.Drifted)) != 1 {
		t.Errorf("drift: %+v", report)
	}
	one := engine.Selector{Paths: []string{r.Path("block")}}
	listed := same(r, host, local, func(h engine.Host) ([]state.Entry, error) { return h.List(ctx, one) })
	forgotten, err := host.Forget(ctx, one)
	if err != nil || len(listed) != 1 || !cmp.Equal(listed, forgotten) {
		t.Errorf("listed %v, forgot %v: %v", listed, forgotten, err)
	}
}

func TestAnInstanceIsVerifiedAndDestroyed(t *testing.T) {
	r := newRig(t)
	host, instance := r.host(), engine.Instance{Token: "one"}
	r.Write("motd", "original")
	report, err := host.Apply(t.Context(), engine.Request{Specs: kind.List{r.file("motd", "ours")}, Instance: &instance})
	r.must(err)
	instance.Receipt = report.Receipt
	for want, content := range []string{"ours", "edited"} {
		r.Write("motd", content)
		if entries, err := host.Verify(t.Context(), instance.Receipt); err != nil || len(entries) != want {
			t.Errorf("with %q: %v, %v", content, entries, err)
		}
	}
	r.Write("motd", "ours")
	for _, step := range []struct {
		check bool
		want  string
	}{{true, "ours"}, {false, "original"}} {
		_, err = host.Destroy(t.Context(), instance, step.check)
		r.must(err)
		r.wantFile("motd", step.want)
	}
}

func TestOneConnectionCarriesEveryRequestAndConfiguration(t *testing.T) {
	r := newRig(t)
	client := r.client()
	r.wantConnections(0)
	var group errgroup.Group
	for i := range 100 {
		host := client.Host(engine.Config{StateFile: r.State, Manager: fmt.Sprint("team", i%2)})
		line := r.spec(map[string]any{"kind": "line", "path": r.Path("shared.conf"), "line": fmt.Sprintf("key%03d on", i)})
		group.Go(func() error { return r.try(host, line) })
	}
	r.must(group.Wait())
	entries, err := r.local("").List(t.Context(), engine.Selector{Manager: "team1"})
	if size := len(r.Read("shared.conf")); err != nil || size != 100*len("key000 on\n") || len(entries[0].Claims) != 50 {
		t.Errorf("%d bytes, entries %v: %v", size, entries, err)
	}
	r.wantConnections(1)
	if got := r.sshd.Commands(); got != 1 {
		t.Errorf("%d commands on a cold host, want 1", got)
	}
}

func TestErrorsKeepTheirIdentity(t *testing.T) {
	r := newRig(t)
	host := r.host()
	if _, err := host.Drift(t.Context(), drift.Query{}); !errors.Is(err, state.ErrMissing) {
		t.Errorf("drift with no state file: %v", err)
	}

	r.must(r.try(r.local("ansible"), r.file("theirs", "a")))
	err := r.try(host, r.file("free", ""), r.file("theirs", "b"))
	r.wantError(err, "ansible")
	if fault, ok := errors.AsType[*engine.ResourceError](err); !ok || fault.Index != 1 || !errors.Is(err, state.ErrConflict) {
		t.Errorf("a claim of the local engine: %#v", err)
	}
	r.must(r.try(host, r.file("ours", "a")))
	if err := r.try(r.local("ansible"), r.file("ours", "b")); !errors.Is(err, state.ErrConflict) {
		t.Errorf("a claim of the remote engine: %v", err)
	}

	bad := r.file("bad", "")
	bad.Mode = "rwx?"
	err = r.try(host, bad, &kind.Dir{})
	joined, ok := err.(interface{ Unwrap() []error })
	if fault, _ := errors.AsType[*option.Error](err); !ok || len(joined.Unwrap()) != 2 || fault == nil || fault.Option != "mode" {
		t.Errorf("two bad specs: %#v", err)
	}
}

func TestPathsAndDefaultsAreTheTargets(t *testing.T) {
	r := newRig(t)
	t.Setenv("ENSURE_STATE", r.Path("local-state.json"))
	hostile := "a b'; touch hacked; \"$(touch hacked)\n`touch hacked`"
	r.must(r.try(r.client().Host(engine.Config{}), &kind.Dir{Common: kind.Common{Path: "~/" + hostile}}))
	if !r.Exists(r.sshd.Home+"/"+hostile) || !r.Exists(r.State) || r.Exists("local-state.json") {
		t.Error("the directory or the state file is not where the target's environment says")
	}
}

func TestCancellingEndsTheWaitOnTheTarget(t *testing.T) {
	r := newRig(t)
	host := r.client().Host(engine.Config{StateFile: r.State, LockTimeout: time.Hour})
	r.must(r.try(host, r.file("warm", "")))
	r.Write(r.State+".lock", "")
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(100*time.Millisecond, cancel)
	if _, err := host.Apply(ctx, engine.Request{Specs: kind.List{r.file("late", "")}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	r.must(os.Remove(r.State + ".lock"))
	r.must(r.try(host, r.file("next", "")))
	if r.Exists("late") {
		t.Error("the cancelled request was carried out")
	}
	r.wantConnections(1)
}
