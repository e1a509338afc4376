package remote

import (
	"context"
	"fmt"

	"github.com/ensure-suite/terraform-provider-ensure/shared/lock"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/rpc"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/wire"
)

// LockStatus describes the target's apply lock.
func (h *Host) LockStatus(ctx context.Context) (lock.Status, error) {
	status, err := call(ctx, h, wire.LockStatus, wire.None{}, rpc.Handlers{})
	if status.Holder != nil {
		status.Holder.Since = status.Holder.Since.UTC()
	}
	return status, err
}

// A Lease is a hold on a target's apply lock. It ends with its connection.
type Lease struct {
	// ID lets children pass, as the value of lock.EnvID.
	ID       string
	Warnings []string

	host    *Host
	session *session
	handle  int
}

// Lock takes the target's apply lock in the name of command, or joins a parent
// that holds it. Until Release, this host's operations pass the lock, and fail
// if it has been lost.
func (h *Host) Lock(ctx context.Context, command string) (*Lease, error) {
	s, err := h.session(ctx)
	if err != nil {
		return nil, err
	}
	held, err := wire.Lock.Call(ctx, s.peer, wire.On[string]{Config: h.config, Arg: command}, nil)
	if err != nil {
		return nil, s.explain(err)
	}
	lease := &Lease{ID: held.ID, Warnings: held.Warnings, host: h, session: s, handle: held.Handle}
	h.lease.CompareAndSwap(nil, lease)
	return lease, nil
}

// Release gives the lock up, unless it belongs to a parent process. The error
// wraps ErrUnreachable if the lock did not last until now.
func (l *Lease) Release() error {
	l.host.lease.CompareAndSwap(l, nil)
	if err := l.lost(); err != nil {
		return err
	}
	_, err := wire.Unlock.Call(context.Background(), l.session.peer, l.handle, nil)
	return l.session.explain(err)
}

func (l *Lease) lost() error {
	s := l.session
	if s.peer.Err() == nil {
		return nil
	}
	return fmt.Errorf("ssh %v: %w: the connection ended, and the apply lock with it: %s", s.target, ErrUnreachable, s.process.Stop().Message)
}
