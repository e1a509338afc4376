package remote

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"sync/atomic"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/queue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/rpc"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/wire"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A Host is an engine on a client's target. Its errors are the engine's own,
// and those that wrap ErrUnreachable or ErrHostKey.
type Host struct {
	client *Client
	config engine.Config
	lease  atomic.Pointer[hold]
}

var _ engine.Host = (*Host)(nil)

// thisRun gives what this process does one name in the history of every host.
var thisRun = rand.Text()

// Host returns the target's engine for a configuration; equal configurations
// share one. Its paths and their defaults are the target's, while what describes
// the run comes from this process, and Plugins run on this machine.
func (c *Client) Host(config engine.Config) *Host {
	config.RunID = cmp.Or(config.RunID, os.Getenv("ENSURE_RUN_ID"), thisRun)
	return &Host{client: c, config: config.WithRunDefaults()}
}

// Apply implements engine.Host. Sources are read on this machine, and only the
// bytes that the target needs are sent.
func (h *Host) Apply(ctx context.Context, request engine.Request) (engine.Report, error) {
	callbacks := rpc.Handlers{}
	defer lendSources(callbacks, request).close()
	if progress := request.Progress; progress != nil {
		wire.Progress.Handle(callbacks, func(_ context.Context, count wire.Count) (wire.None, error) {
			progress(count.Done, count.Total)
			return wire.None{}, nil
		})
	}
	sent := wire.Request{Request: request, WantsProgress: request.Progress != nil}
	sent.Request.Specs = nil
	for _, spec := range request.Specs {
		sent.Specs = append(sent.Specs, wire.Spec{Spec: spec})
	}
	return call(ctx, h, wire.Apply, sent, callbacks)
}

// Destroy implements engine.Host.
func (h *Host) Destroy(ctx context.Context, instance engine.Instance, check bool) (engine.Report, error) {
	return call(ctx, h, wire.Destroy, wire.Ending{Instance: instance, Check: check}, rpc.Handlers{})
}

// Observe implements engine.Host.
func (h *Host) Observe(ctx context.Context, spec kind.Spec) (engine.Observation, error) {
	return call(ctx, h, wire.Observe, wire.Spec{Spec: spec}, rpc.Handlers{})
}

// Verify implements engine.Host.
func (h *Host) Verify(ctx context.Context, receipt engine.Receipt) ([]drift.Entry, error) {
	return call(ctx, h, wire.Verify, receipt, rpc.Handlers{})
}

// Drift implements engine.Host.
func (h *Host) Drift(ctx context.Context, query drift.Query) (drift.Report, error) {
	return call(ctx, h, wire.Drift, query, rpc.Handlers{})
}

// List implements engine.Host.
func (h *Host) List(ctx context.Context, selector engine.Selector) ([]state.Entry, error) {
	return call(ctx, h, wire.List, selector, rpc.Handlers{})
}

// Forget implements engine.Host.
func (h *Host) Forget(ctx context.Context, selector engine.Selector) ([]state.Entry, error) {
	return call(ctx, h, wire.Forget, selector, rpc.Handlers{})
}

func call[In, Out any](ctx context.Context, h *Host, method wire.Method[wire.On[In], Out], arg In, callbacks rpc.Handlers) (out Out, err error) {
	s, err := h.session(ctx)
	if err != nil {
		return out, err
	}
	lendPlugins(callbacks, h.config.Plugins)
	out, err = method.Call(ctx, s.peer, wire.On[In]{Config: h.config, Arg: arg, WantsNotice: lendNotice(ctx, callbacks)}, callbacks)
	return out, s.explain(err)
}

// lendNotice passes on what the target says of its waits, if ctx has a listener.
func lendNotice(ctx context.Context, callbacks rpc.Handlers) bool {
	wire.Notice.Handle(callbacks, func(_ context.Context, cause string) (wire.None, error) {
		queue.Announce(ctx, cause)
		return wire.None{}, nil
	})
	return queue.Notice(ctx) != nil
}

// session never reconnects under a lease, since the lock went with the connection.
func (h *Host) session(ctx context.Context) (*session, error) {
	if lease := h.lease.Load(); lease != nil {
		return lease.session, lease.lost()
	}
	return h.client.connect(ctx)
}
