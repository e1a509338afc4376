package kubeapi

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"time"
)

const (
	firstPause   = 50 * time.Millisecond
	longestPause = time.Second
	// shortestFirstAttempt is what a request is given however little time is left. Once the
	// server has answered it is shortestAttempt, so that a short timeout cuts off no write.
	shortestFirstAttempt = time.Second
	shortestAttempt      = 5 * time.Second
	// longestAttempt outlasts the server's own limit of a minute, whose error says more.
	longestAttempt = 70 * time.Second
	// firstContact bounds the retries for a server that has not answered at all, as its address may be wrong.
	firstContact = 10 * time.Second
	// groupOutage bounds those for one API that the server says is down, which must not hold up the others.
	groupOutage = 3 * time.Second
)

// ErrUnreachable is matched by the error of a request that got no usable answer in time.
var ErrUnreachable = errors.New("the cluster cannot be reached")

// A budget is the time that the requests of one run share.
type budget struct {
	timeout  time.Duration
	deadline time.Time
	answered atomic.Bool
	// hung is set once the server has kept a request waiting past the deadline, so that no other waits as well.
	hung atomic.Bool
}

func (b *budget) attemptLimit() time.Duration {
	shortest := shortestFirstAttempt
	if b.answered.Load() {
		shortest = shortestAttempt
	}
	return min(max(time.Until(b.deadline), shortest), longestAttempt)
}

type budgetKey struct{}

// WithRetries returns a context whose requests are retried until timeout has passed.
func WithRetries(ctx context.Context, timeout time.Duration) context.Context {
	return context.WithValue(ctx, budgetKey{}, &budget{timeout: timeout, deadline: time.Now().Add(timeout)})
}

// transport retries what a busy or restarting control plane fails, and keeps a
// gateway's own pages from being read as the server's answers. Every write of an
// applier is idempotent or has a precondition, so one whose answer was lost may be sent again.
type transport struct{ next http.RoundTripper }

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	b, ok := ctx.Value(budgetKey{}).(*budget)
	if !ok || request.URL.Query().Has("watch") {
		return t.next.RoundTrip(request)
	}
	started := time.Now()
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		response, err := t.attempt(request, b)
		failed, isOutage := errors.AsType[*outage](err)
		if !isOutage {
			return response, err
		}
		wait := max(pause, failed.retryAfter)
		next := time.Now().Add(wait)
		switch {
		case next.After(b.deadline) && failed.retryAfter > 0:
			return nil, fmt.Errorf("the timeout of %s ends before the %s that the server asks to wait: %w", b.timeout, failed.retryAfter, failed)
		case next.After(b.deadline):
			return nil, fmt.Errorf("timed out after %s: %w", b.timeout, failed)
		case failed.lasting, !b.answered.Load() && next.Sub(started) > firstContact, failed.ofGroup && next.Sub(started) > groupOutage:
			return nil, failed
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(wait):
		}
	}
}

// attempt reads the whole answer, so that one that is cut short is retried too.
func (t transport) attempt(original *http.Request, b *budget) (*http.Response, error) {
	if b.hung.Load() {
		return nil, errSilent
	}
	ctx, cancel := context.WithTimeout(original.Context(), b.attemptLimit())
	defer cancel()
	request := original.WithContext(ctx)
	if original.GetBody != nil {
		var err error
		request.Body, err = original.GetBody()
		if err != nil {
			return nil, err
		}
	}

	var body []byte
	response, err := t.next.RoundTrip(request)
	if err == nil {
		b.answered.Store(true)
		body, err = io.ReadAll(response.Body)
		_ = response.Body.Close()
		response.Body = io.NopCloser(bytes.NewReader(body))
	}
	switch {
	case err == nil:
		if err := checkAnswer(request, response, body); err != nil {
			return nil, err
		}
		return response, nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		b.hung.Store(time.Now().After(b.deadline))
		return nil, errSilent
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	return nil, asOutage(err)
}
