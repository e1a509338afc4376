package wire

import (
	"context"
	"fmt"

	"github.com/ensure-suite/terraform-provider-ensure/shared/remote/internal/rpc"
)

// A Method is a call with the types of its argument and its result.
type Method[In, Out any] rpc.Method

// A reply can hold both a result and an error, as Apply returns both.
type reply[Out any] struct {
	Result Out
	Fault  *fault
}

// Call asks the other side, which may use callbacks until it has answered.
func (m Method[In, Out]) Call(ctx context.Context, peer *rpc.Peer, in In, callbacks rpc.Handlers) (Out, error) {
	return m.exchange(in, func(body []byte) ([]byte, error) { return peer.Call(ctx, rpc.Method(m), body, callbacks) })
}

// CallBack asks the maker of the call that ctx is for.
func (m Method[In, Out]) CallBack(ctx context.Context, in In) (Out, error) {
	return m.exchange(in, func(body []byte) ([]byte, error) { return rpc.CallBack(ctx, rpc.Method(m), body) })
}

func (Method[In, Out]) exchange(in In, send func([]byte) ([]byte, error)) (Out, error) {
	var r reply[Out]
	body, err := rpc.Marshal(in)
	if err == nil {
		body, err = send(body)
	}
	if err == nil {
		err = rpc.Unmarshal(body, &r)
	}
	if err == nil {
		err = r.Fault.restore()
	}
	return r.Result, err
}

// Handle adds the method to handlers.
func (m Method[In, Out]) Handle(handlers rpc.Handlers, handle func(context.Context, In) (Out, error)) {
	handlers[rpc.Method(m)] = func(ctx context.Context, body []byte) []byte {
		return answer(func() (any, error) {
			var in In
			if err := rpc.Unmarshal(body, &in); err != nil {
				return nil, err
			}
			return handle(ctx, in)
		})
	}
}

// answer encodes what run returns. A panic fails this call alone.
func answer(run func() (any, error)) (body []byte) {
	fail := func(err error) { body, _ = rpc.Marshal(reply[any]{Fault: describe(err)}) }
	defer func() {
		if cause := recover(); cause != nil {
			fail(fmt.Errorf("internal error: %v", cause))
		}
	}()
	result, err := run()
	body, err = rpc.Marshal(reply[any]{result, describe(err)})
	if err != nil {
		fail(err)
	}
	return body
}
