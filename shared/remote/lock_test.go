package remote_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/lock"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
)

func TestALeaseKeepsOthersOutAndLetsChildrenPass(t *testing.T) {
	r := newRig(t)
	holder, others := r.host(), r.client()
	lease, err := holder.Lock(t.Context(), "deploy")
	r.must(err)
	r.must(r.try(holder, r.file("holder", "")))

	other := others.Host(engine.Config{StateFile: r.State})
	_, lockErr := other.Lock(t.Context(), "second")
	for _, err := range []error{lockErr, r.try(other, r.file("other", "")), r.try(r.local(""), r.file("local", ""))} {
		r.wantError(err, "deploy")
		if !errors.Is(err, lock.ErrHeld) {
			t.Errorf("got %v", err)
		}
	}
	got, err := other.LockStatus(t.Context())
	r.must(err)
	if want, _ := r.local("").LockStatus(t.Context()); !got.Locked || !cmp.Equal(got, want) || got.String() != want.String() {
		t.Errorf("the status is %v, want %v", got, want)
	}

	t.Setenv(lock.EnvID, lease.ID)
	child := others.Host(engine.Config{StateFile: r.State})
	joined, err := child.Lock(t.Context(), "child")
	r.must(err)
	r.must(r.try(child, r.file("child", "")))
	r.must(joined.Release())
	if !r.Exists(r.State + ".lock") {
		t.Error("a child released its parent's lock")
	}

	r.must(lease.Release())
	r.must(r.try(other, r.file("other", "")))
}

func TestTheLockEndsWithTheConnection(t *testing.T) {
	r := newRig(t)
	relay, client := r.relay().open(), r.client()
	host := client.Host(engine.Config{StateFile: r.State})
	lease, err := host.Lock(t.Context(), "deploy")
	r.must(err)
	relay.cut()
	r.eventually("unlocked", func() bool { return !r.Exists(r.State + ".lock") })
	for _, err := range []error{r.try(host, r.file("unguarded", "")), r.try(host, r.file("unguarded", "")), lease.Release()} {
		if !errors.Is(err, remote.ErrUnreachable) || r.Exists("unguarded") {
			t.Errorf("with the lock lost: %v", err)
		}
	}

	_, err = host.Lock(t.Context(), "again")
	r.must(err)
	r.must(client.Close())
	if r.Exists(r.State + ".lock") {
		t.Error("the lock outlived Close")
	}
}

func TestAQueueTimeoutKeepsItsIdentity(t *testing.T) {
	r := newRig(t)
	dir, err := os.Open(filepath.Dir(r.Write("busy/file", "")))
	r.must(err)
	defer dir.Close()
	r.must(syscall.Flock(int(dir.Fd()), syscall.LOCK_EX))
	host := r.client().Host(engine.Config{StateFile: r.State, QueueTimeout: 50 * time.Millisecond})
	if err := r.try(host, r.file("busy/file", "new")); !errors.Is(err, lock.ErrQueueTimeout) {
		t.Errorf("got %v", err)
	}
}
