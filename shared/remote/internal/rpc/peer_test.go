package rpc

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
)

func pair(t *testing.T, handlers Handlers) (client, server *Peer, stream net.Conn) {
	near, far := net.Pipe()
	t.Cleanup(func() { _ = near.Close() })
	return NewPeer(t.Context(), near, near, nil), NewPeer(t.Context(), far, far, handlers), far
}

func TestACallbackReachesOnlyItsOwnCall(t *testing.T) {
	client, _, _ := pair(t, Handlers{1: func(ctx context.Context, _ []byte) []byte {
		reply, err := CallBack(ctx, 2, nil)
		if err != nil {
			return []byte(err.Error())
		}
		return reply
	}})
	reply, err := client.Call(t.Context(), 1, nil, Handlers{2: func(ctx context.Context, _ []byte) []byte {
		inner, _ := client.Call(ctx, 1, nil, nil)
		return append([]byte("outer, and "), inner...)
	}})
	if want := "outer, and the other side does not serve method 2"; err != nil || string(reply) != want {
		t.Errorf("got %q, %v", reply, err)
	}
}

func TestACancelledCallStillLearnsWhatWasDone(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	client, _, _ := pair(t, Handlers{1: func(ctx context.Context, _ []byte) []byte {
		cancel()
		<-ctx.Done()
		return []byte("half")
	}})
	if reply, err := client.Call(ctx, 1, nil, nil); err != nil || string(reply) != "half" {
		t.Errorf("got %q, %v", reply, err)
	}
}

func TestTheEndOfTheStreamEndsCallsAndHandlers(t *testing.T) {
	started, ended := make(chan struct{}), false
	client, server, stream := pair(t, Handlers{1: func(ctx context.Context, _ []byte) []byte {
		close(started)
		<-ctx.Done()
		ended = true
		return nil
	}})
	go func() { <-started; _ = stream.Close() }()
	_, err := client.Call(t.Context(), 1, nil, nil)
	server.Wait()
	if !errors.Is(err, ErrClosed) || !ended {
		t.Errorf("got %v; the handler ended: %v", err, ended)
	}
}

func TestStrayTextIsNamed(t *testing.T) {
	peer := NewPeer(t.Context(), strings.NewReader("You have new mail in /var/mail/root\n"), io.Discard, nil)
	peer.Wait()
	if !errors.Is(peer.Err(), errNoise) {
		t.Errorf("got %v", peer.Err())
	}
}
