// Package remote runs the engine on another machine, over the system's ssh.
// State, claims and locks live on that machine; sources and plugins stay here.
//
// A Client is the connection to one Target. It gives a Host for each
// engine.Config, and all of them share that connection.
package remote

import (
	"context"
	"errors"
	"sync"
	"time"
)

var (
	// ErrUnreachable is wrapped when no login succeeded in time, or the
	// connection dropped. It says nothing about what is on the host.
	ErrUnreachable = errors.New("the host is unreachable")
	// ErrHostKey is wrapped when the key of the host or a jump host is wrong or
	// unknown. That is never retried.
	ErrHostKey = errors.New("the host key is not trusted")

	errClosed = errors.New("the connection was closed")
)

// A Client keeps at most one ssh process for a target. It connects for the
// first request, and again for the first after a drop. It may be used
// concurrently.
type Client struct {
	// Retrying, if set before the first request, is told once for each effort to
	// connect why the first try failed, and how long the others may go on.
	Retrying func(cause error, left time.Duration)

	target Target
	ctx    context.Context
	close  context.CancelCauseFunc

	mu     sync.Mutex
	latest *dialing
}

// A dialing is one effort to connect, whose outcome all waiting requests share.
type dialing struct {
	// done is closed once the other fields are set.
	done    chan struct{}
	session *session
	err     error
	expires time.Time
}

// NewClient validates the target, and does not connect yet.
func NewClient(target Target) (*Client, error) {
	if err := target.Validate(); err != nil {
		return nil, err
	}
	c := &Client{target: target}
	c.ctx, c.close = context.WithCancelCause(context.Background())
	return c, nil
}

// Close ends the connection, and waits for the target to release its locks.
// Requests fail from then on. The end of this process has the same effect.
func (c *Client) Close() error {
	c.close(errClosed)
	c.mu.Lock()
	d := c.latest
	c.mu.Unlock()
	if d != nil {
		<-d.done
		if d.session != nil {
			d.session.process.Stop()
		}
	}
	return nil
}

// Retry makes the next request try to connect, even if an effort has just failed.
func (c *Client) Retry() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if d := c.latest; d != nil {
		select {
		case <-d.done:
			d.expires = time.Time{}
		default:
		}
	}
}

func (c *Client) connect(ctx context.Context) (*session, error) {
	c.mu.Lock()
	if err := errors.Join(context.Cause(ctx), context.Cause(c.ctx)); err != nil {
		c.mu.Unlock()
		return nil, err
	}
	if c.latest == nil || c.latest.isSpent() {
		c.latest = &dialing{done: make(chan struct{})}
		go c.latest.run(c)
	}
	d := c.latest
	c.mu.Unlock()
	select {
	case <-d.done:
		return d.session, d.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (d *dialing) run(c *Client) {
	// The verdict stands for a while, or each of a dead host's resources would
	// wait out the timeout in turn.
	const verdictLife = 10 * time.Second
	defer close(d.done)
	d.session, d.err = dial(c.ctx, c.target, c.Retrying)
	if errors.Is(d.err, ErrUnreachable) {
		d.expires = time.Now().Add(verdictLife)
	}
}

func (d *dialing) isSpent() bool {
	select {
	case <-d.done:
	default:
		return false
	}
	if d.session != nil {
		return d.session.peer.Err() != nil
	}
	return time.Now().After(d.expires)
}
