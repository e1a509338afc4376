// Package rpc carries concurrent calls in both directions over one stream.
// While it serves a call, a handler can call back to whoever made that call.
package rpc

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"
)

// cancelGrace is how long a cancelled call waits to learn what was done.
const cancelGrace = 10 * time.Second

// ErrClosed is wrapped when the stream ends before a call is answered.
var ErrClosed = errors.New("the connection ended")

// A Method says what a call asks for.
type Method uint8

// A Handler answers a call. It runs concurrently with others.
type Handler func(ctx context.Context, body []byte) (reply []byte)

// Handlers holds the methods that one side serves.
type Handlers map[Method]Handler

// A Peer is one end of a stream.
type Peer struct {
	handlers Handlers
	ctx      context.Context
	end      context.CancelCauseFunc
	running  sync.WaitGroup

	writeMu sync.Mutex
	writer  *bufio.Writer

	mu       sync.Mutex
	lastID   uint64
	outgoing map[uint64]*call
	incoming map[uint64]context.CancelFunc
}

type call struct {
	ctx       context.Context
	callbacks Handlers
	reply     chan []byte
}

// NewPeer starts to serve handlers, until the stream or ctx ends.
func NewPeer(ctx context.Context, r io.Reader, w io.Writer, handlers Handlers) *Peer {
	p := &Peer{handlers: handlers, writer: bufio.NewWriter(w), outgoing: map[uint64]*call{}, incoming: map[uint64]context.CancelFunc{}}
	p.ctx, p.end = context.WithCancelCause(ctx)
	go func() { p.end(p.receive(bufio.NewReader(r))) }()
	return p
}

// Done is closed when the peer has ended.
func (p *Peer) Done() <-chan struct{} { return p.ctx.Done() }

// Err returns nil until the peer has ended, and then wraps ErrClosed.
func (p *Peer) Err() error {
	switch cause := context.Cause(p.ctx); {
	case cause == nil:
		return nil
	case errors.Is(cause, errNoise):
		return fmt.Errorf("%w: %w", ErrClosed, cause)
	}
	return ErrClosed
}

// Wait returns when the peer has ended and so have its handlers.
func (p *Peer) Wait() {
	<-p.Done()
	p.mu.Lock() // a handler that saw the peer alive is counted by now
	defer p.running.Wait()
	p.mu.Unlock()
}

// Ping shows the other side that this one is alive.
func (p *Peer) Ping() { p.send(header{Type: pingFrame}, nil) }

// Call sends a request, and serves callbacks until the reply comes. If ctx
// ends, so does the handler's context, and its reply is still awaited briefly.
func (p *Peer) Call(ctx context.Context, method Method, body []byte, callbacks Handlers) ([]byte, error) {
	return p.call(ctx, header{Method: method}, body, callbacks)
}

type originKey struct{}

type origin struct {
	peer *Peer
	id   uint64
}

// CallBack calls the maker of the call that ctx, a handler's context, is for.
func CallBack(ctx context.Context, method Method, body []byte) ([]byte, error) {
	from, ok := ctx.Value(originKey{}).(origin)
	if !ok {
		return nil, errors.New("there is no call to call back from")
	}
	return from.peer.call(ctx, header{Method: method, Parent: from.id}, body, nil)
}

func (p *Peer) call(ctx context.Context, h header, body []byte, callbacks Handlers) ([]byte, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	c := &call{ctx: ctx, callbacks: callbacks, reply: make(chan []byte, 1)}
	p.mu.Lock()
	p.lastID++
	h.Type, h.ID = callFrame, p.lastID
	p.outgoing[h.ID] = c
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.outgoing, h.ID)
	}()

	p.send(h, body)
	cancelled := ctx.Done()
	var abandoned <-chan time.Time
	for {
		select {
		case reply := <-c.reply:
			return accept(ctx, h.Method, reply)
		case <-p.Done():
			if len(c.reply) == 0 {
				return nil, p.Err()
			}
		case <-cancelled:
			go p.send(header{Type: cancelFrame, ID: h.ID}, nil)
			cancelled, abandoned = nil, time.After(cancelGrace)
		case <-abandoned:
			return nil, context.Cause(ctx)
		}
	}
}

// accept turns the empty reply, which stands for no handler, into an error.
func accept(ctx context.Context, method Method, reply []byte) ([]byte, error) {
	if len(reply) > 0 {
		return reply, nil
	}
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("the other side does not serve method %d", method)
}

func (p *Peer) send(h header, body []byte) {
	p.writeMu.Lock()
	defer p.writeMu.Unlock()
	if p.ctx.Err() != nil {
		return
	}
	if err := errors.Join(writeFrame(p.writer, h, body), p.writer.Flush()); err != nil {
		p.end(err)
	}
}

// receive never waits for a handler or a write, so neither side can block the other.
func (p *Peer) receive(r io.Reader) error {
	for {
		h, body, err := readFrame(r)
		if err != nil {
			return err
		}
		p.dispatch(h, body)
	}
}

func (p *Peer) dispatch(h header, body []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.ctx.Err() != nil:
	case h.Type == callFrame:
		p.serve(h, body)
	case h.Type == cancelFrame && p.incoming[h.ID] != nil:
		p.incoming[h.ID]()
	case h.Type == replyFrame && p.outgoing[h.ID] != nil:
		p.outgoing[h.ID].reply <- body
		delete(p.outgoing, h.ID)
	}
}

// serve starts a handler. The caller holds p.mu.
func (p *Peer) serve(h header, body []byte) {
	ctx, handler := p.ctx, p.handlers[h.Method]
	if parent := p.outgoing[h.Parent]; parent != nil {
		ctx, handler = parent.ctx, parent.callbacks[h.Method]
	}
	ctx, cancel := context.WithCancel(context.WithValue(ctx, originKey{}, origin{p, h.ID}))
	p.incoming[h.ID] = cancel
	p.running.Add(1)
	go func() {
		var reply []byte
		if handler != nil {
			reply = handler(ctx, body)
		}
		cancel()
		p.mu.Lock()
		delete(p.incoming, h.ID)
		p.mu.Unlock()
		p.running.Done() // before the write, which a dead stream may never take
		p.send(header{Type: replyFrame, ID: h.ID}, reply)
	}()
}
