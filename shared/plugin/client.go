package plugin

import (
	"context"
	"errors"
	"fmt"
	"net/rpc"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// A client is the host's end of one plugin process.
type client struct {
	name    string
	limit   time.Duration
	process *process
	// started is closed when rpc is set, or the client has failed.
	started chan struct{}
	rpc     *rpc.Client
	// alive ends with the first fatal error as its cause.
	alive context.Context
	end   context.CancelCauseFunc
}

func startClient(name, program string, limit time.Duration) *client {
	c := &client{name: name, limit: limit, process: newProcess(program), started: make(chan struct{})}
	c.alive, c.end = context.WithCancelCause(context.Background())
	go func() {
		defer close(c.started)
		defer c.watch("start").Stop()
		var err error
		c.rpc, err = connect(c.process)
		if err != nil {
			c.fail(err.Error())
		}
	}()
	return c
}

// fail takes text, so that no cause can pass for fs.ErrNotExist.
func (c *client) fail(reason string) {
	c.end(fmt.Errorf("plugin %s (%s) %s", c.name, c.process.Name(), reason))
	c.process.stop()
}

// watch kills the plugin unless the timer is stopped within the limit.
func (c *client) watch(action string) *time.Timer {
	return time.AfterFunc(c.limit, func() { c.fail(fmt.Sprintf("did not %s within %s, and was killed", action, c.limit)) })
}

func (c *client) close() {
	c.end(errClosed)
	c.process.stop()
	<-c.started
}

func (c *client) awaitStart(ctx context.Context) error {
	select {
	case <-c.started:
		return context.Cause(c.alive)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// call leaves the plugin running when ctx ends, since others may be using it.
func (c *client) call(ctx context.Context, method string, in request) (reply, error) {
	var out reply
	done := make(chan error, 1)
	go func() { done <- c.exchange(method, in, &out) }()
	select {
	case err := <-done:
		return out, err
	case <-ctx.Done():
		return reply{}, context.Cause(ctx)
	case <-c.alive.Done():
		c.process.stop()
		return reply{}, context.Cause(c.alive)
	}
}

func (c *client) exchange(method string, in request, out *reply) error {
	defer c.watch("answer " + method).Stop()
	err := c.rpc.Call("Plugin."+method, in, out)
	if _, refused := errors.AsType[rpc.ServerError](err); err == nil || refused {
		return err
	}
	// The connection breaks a moment before the exit status is known.
	select {
	case <-c.process.exited:
		c.fail(fmt.Sprintf("crashed in %s: %s", method, c.process.cmd.ProcessState))
	case <-time.After(2 * time.Second):
		c.fail(fmt.Sprintf("broke the connection in %s, and was killed: %v", method, err))
	}
	return context.Cause(c.alive)
}

// A proxy is a plugin's editor for the span of one operation.
type proxy struct {
	ctx    context.Context
	client *client
}

func (p proxy) Locate(options map[string]any, removing bool) (kind.Setting, error) {
	encoded, err := encodeOptions(options)
	if err != nil {
		return kind.Setting{}, err
	}
	out, err := p.client.call(p.ctx, "Locate", request{Options: encoded, Removing: removing})
	return kind.Setting{Key: out.Key, Address: out.Address, Value: out.Value}, err
}

func (p proxy) Get(content []byte, at kind.Address) (string, bool, error) {
	out, err := p.client.call(p.ctx, "Get", request{Content: content, Address: at})
	return out.Value, out.Found, err
}

func (p proxy) Set(content []byte, at kind.Address, value string) ([]byte, error) {
	out, err := p.client.call(p.ctx, "Set", request{Content: content, Address: at, Value: value})
	return out.Content, err
}

func (p proxy) Remove(content []byte, at kind.Address) ([]byte, error) {
	out, err := p.client.call(p.ctx, "Remove", request{Content: content, Address: at})
	return out.Content, err
}
