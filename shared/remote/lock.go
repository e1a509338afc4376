package remote

import (
	"context"
	"fmt"

	"github.com/ensure-suite/terraform-provider-ensure/shared/lock"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/rpc"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/wire"
)

// LockStatus implements engine.Host.
func (h *Host) LockStatus(ctx context.Context) (lock.Status, error) {
	status, err := call(ctx, h, wire.LockStatus, wire.None{}, rpc.Handlers{})
	if status.Holder != nil {
		status.Holder.Since = status.Holder.Since.UTC()
	}
	return status, err
}

// A hold is a lease's end of the connection.
type hold struct {
	host    *Host
	session *session
	handle  int
}

// Lock implements engine.Host. The lock ends with the connection; from then until
// Release, this host's operations fail with ErrUnreachable, as Release does.
func (h *Host) Lock(ctx context.Context, command string) (*lock.Lease, error) {
	s, err := h.session(ctx)
	if err != nil {
		return nil, err
	}
	callbacks := rpc.Handlers{}
	held, err := wire.Lock.Call(ctx, s.peer, wire.On[string]{Config: h.config, Arg: command, WantsNotice: lendNotice(ctx, callbacks)}, callbacks)
	if err != nil {
		return nil, s.explain(err)
	}
	lease := &hold{host: h, session: s, handle: held.Handle}
	h.lease.CompareAndSwap(nil, lease)
	return &lock.Lease{ID: held.ID, Warnings: held.Warnings, Release: lease.release}, nil
}

func (l *hold) release() error {
	l.host.lease.CompareAndSwap(l, nil)
	if err := l.lost(); err != nil {
		return err
	}
	_, err := wire.Unlock.Call(context.Background(), l.session.peer, l.handle, nil)
	return l.session.explain(err)
}

func (l *hold) lost() error {
	s := l.session
	if s.peer.Err() == nil {
		return nil
	}
	return fmt.Errorf("ssh %v: %w: the connection ended, and the apply lock with it: %s", s.target, ErrUnreachable, s.process.Stop().Message)
}
