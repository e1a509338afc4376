package server

import (
	"bufio"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/rpc"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/wire"
	"github.com/ensure-suite/terraform-provider-ensure/shared/testlab"
)

func TestASilentClientLosesItsLock(t *testing.T) {
	lab := testlab.New(t)
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		defer near.Close()
		ended := make(chan error)
		go func() { ended <- Serve(t.Context(), far, far) }()
		out := bufio.NewReader(near)
		_, _ = out.ReadString('\n')
		if greeting, _ := out.ReadString('\n'); greeting != "ensure-serve 1\n" {
			t.Fatalf("the greeting is %q", greeting)
		}
		peer := rpc.NewPeer(t.Context(), out, near, nil)
		if _, err := wire.Lock.Call(t.Context(), peer, wire.On[string]{Config: engine.Config{LockFile: lab.Path("lock"), StateFile: lab.State}}, nil); err != nil {
			t.Fatal(err)
		}
		for range 100 {
			time.Sleep(wire.PingInterval)
			peer.Ping()
		}
		if !lab.Exists("lock") {
			t.Error("a client that pings lost its lock")
		}
		if err := <-ended; err != nil || lab.Exists("lock") {
			t.Errorf("the lock outlived the silence: %v", err)
		}
	})
}

func TestEqualConfigurationsShareAnEngine(t *testing.T) {
	s, state := &server{engines: map[string]*engine.Engine{}}, testlab.New(t).State
	get := func(record bool) *engine.Engine {
		e, err := s.engine(engine.Config{StateFile: state, Record: &record})
		if err != nil {
			t.Fatal(err)
		}
		return e
	}
	if first := get(true); first != get(true) || first == get(false) {
		t.Error("want one engine for each configuration")
	}
}
