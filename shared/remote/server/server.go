// Package server is the target's half of package remote: what `ensure-module
// serve` runs. It is apart so that the module holds none of the client.
package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/lock"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/rpc"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/wire"
)

// Serve answers one client, until its input or ctx ends or it falls silent.
// Before it returns, every operation has ended and every lock is released.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	if _, err := fmt.Fprintf(out, "\n%s %s\n", wire.Greeting, wire.Version); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	silence := time.AfterFunc(wire.Patience, cancel)
	defer silence.Stop()

	s := &server{engines: map[string]*engine.Engine{}, leases: map[int]*lock.Lease{}}
	rpc.NewPeer(ctx, watched{in, func() { silence.Reset(wire.Patience) }}, out, s.handlers()).Wait()
	var err error
	for _, lease := range s.leases {
		err = errors.Join(err, lease.Release())
	}
	return err
}

// watched reports each read.
type watched struct {
	reader io.Reader
	heard  func()
}

func (w watched) Read(p []byte) (int, error) {
	defer w.heard()
	return w.reader.Read(p)
}

type server struct {
	mu         sync.Mutex
	engines    map[string]*engine.Engine
	leases     map[int]*lock.Lease
	lastHandle int
}

func (s *server) handlers() rpc.Handlers {
	h := rpc.Handlers{}
	wire.Apply.Handle(h, on(s, apply))
	wire.Destroy.Handle(h, on(s, func(e *engine.Engine, ctx context.Context, ending wire.Ending) (engine.Report, error) {
		return e.Destroy(ctx, ending.Instance, ending.Check)
	}))
	wire.Observe.Handle(h, on(s, func(e *engine.Engine, ctx context.Context, spec wire.Spec) (engine.Observation, error) {
		return e.Observe(ctx, spec.Spec)
	}))
	wire.ReadDir.Handle(h, on(s, (*engine.Engine).ReadDir))
	wire.ReadChunk.Handle(h, on(s, func(e *engine.Engine, ctx context.Context, at wire.FileOffset) (wire.FileChunk, error) {
		data, more, err := e.ReadChunk(ctx, at.Path, at.Offset)
		return wire.FileChunk{Data: data, More: more}, err
	}))
	wire.History.Handle(h, on(s, (*engine.Engine).History))
	wire.Repair.Handle(h, on(s, (*engine.Engine).Repair))
	wire.Undo.Handle(h, on(s, (*engine.Engine).Undo))
	wire.Verify.Handle(h, on(s, (*engine.Engine).Verify))
	wire.Drift.Handle(h, on(s, (*engine.Engine).Drift))
	wire.List.Handle(h, on(s, (*engine.Engine).List))
	wire.Forget.Handle(h, on(s, (*engine.Engine).Forget))
	wire.LockStatus.Handle(h, on(s, func(e *engine.Engine, ctx context.Context, _ wire.None) (lock.Status, error) {
		return e.LockStatus(ctx)
	}))
	wire.Lock.Handle(h, on(s, s.lock))
	wire.Unlock.Handle(h, s.unlock)
	return h
}

// on makes a handler of an engine's method.
func on[In, Out any](s *server, method func(*engine.Engine, context.Context, In) (Out, error)) func(context.Context, wire.On[In]) (Out, error) {
	return func(ctx context.Context, call wire.On[In]) (out Out, err error) {
		e, err := s.engine(call.Config)
		if err != nil {
			return out, err
		}
		if call.WantsNotice {
			caller := ctx
			ctx = lock.WithNotice(ctx, func(cause string) { _, _ = wire.Notice.CallBack(caller, cause) })
		}
		return method(e, ctx, call.Arg)
	}
}

// engine returns the one engine of a configuration, so that concurrent requests
// share one reading of the state file.
func (s *server) engine(config engine.Config) (*engine.Engine, error) {
	key, err := rpc.Marshal(config)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.engines[string(key)] == nil {
		config.Plugins = plugins{}
		s.engines[string(key)], err = engine.New(config)
	}
	return s.engines[string(key)], err
}

func apply(e *engine.Engine, ctx context.Context, call wire.Request) (engine.Report, error) { //nolint:revive // shaped like a method of the engine
	request := call.Request
	for _, spec := range call.Specs {
		request.Specs = append(request.Specs, spec.Spec)
	}
	request.Sources = sources{}
	if call.WantsProgress {
		request.Progress = progress(ctx)
	}
	return e.Apply(ctx, request)
}

// progress passes on the last count and few others, as each costs a round trip.
func progress(ctx context.Context) func(done, total int) {
	const interval = 250 * time.Millisecond
	var mu sync.Mutex
	var last time.Time
	return func(done, total int) {
		mu.Lock()
		defer mu.Unlock()
		if done == total || time.Since(last) > interval {
			_, _ = wire.Progress.CallBack(ctx, wire.Count{Done: done, Total: total})
			last = time.Now()
		}
	}
}

func (s *server) lock(e *engine.Engine, ctx context.Context, command string) (wire.Lease, error) { //nolint:revive // shaped like a method of the engine
	lease, err := e.Lock(ctx, command)
	if err != nil {
		return wire.Lease{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastHandle++
	s.leases[s.lastHandle] = lease
	return wire.Lease{Handle: s.lastHandle, ID: lease.ID, Warnings: lease.Warnings}, nil
}

func (s *server) unlock(_ context.Context, handle int) (none wire.None, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if lease := s.leases[handle]; lease != nil {
		delete(s.leases, handle)
		err = lease.Release()
	}
	return none, err
}
