package remote

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/rpc"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/ssh"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/wire"
)

// A session is a connection with a server at its other end.
type session struct {
	target  Target
	process *ssh.Process
	peer    *rpc.Peer
}

func newSession(t Target, process *ssh.Process) *session {
	peer := rpc.NewPeer(context.Background(), process.Out, process.In, nil)
	go func() {
		defer process.Stop()
		for ticks := time.Tick(wire.PingInterval); ; {
			select {
			case <-peer.Done():
				return
			case <-ticks:
				peer.Ping()
			}
		}
	}()
	return &session{t, process, peer}
}

// explain adds what ssh had to say to the error of a call that was cut off.
func (s *session) explain(err error) error {
	if !errors.Is(err, rpc.ErrClosed) {
		return err
	}
	return fmt.Errorf("ssh %v: %w: %w, so the request may or may not have been carried out: %s",
		s.target, ErrUnreachable, err, s.process.Stop().Message)
}
