package host

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
)

// briefWait is how long a step that can do without a host waits for it.
const briefWait = 15 * time.Second

var errNoAnswer = fmt.Errorf("%w: it has not answered in %v", remote.ErrUnreachable, briefWait)

// A link is the one connection to a target.
type link struct {
	client *remote.Client
	// briefUntil is when brief waits for its first answer end.
	briefUntil time.Time

	mu       sync.Mutex
	answered bool
	// failures keeps why the host could not be reached, so that it is waited for
	// only once. A destroy's failure is kept apart, since the same apply may go on
	// to build a new machine at that address.
	failures map[purpose]error
}

// A purpose is why a host is needed. A create or an update has none: it always tries.
type purpose int

const (
	reading purpose = iota
	destroying
)

// unreachable reports whether on_unreachable covers an error. A machine that was
// rebuilt with a new key is as much out of reach as one that is gone.
func unreachable(err error) bool {
	return errors.Is(err, remote.ErrUnreachable) || errors.Is(err, remote.ErrHostKey)
}

// use runs work on a resource's host, unless that has been found unreachable.
func (h *hosts) use(v tfvalue.Object, why purpose, work func(engine.Host) error) error {
	host, err := h.of(v)
	if err != nil {
		return err
	}
	link, _ := h.link(v)
	if link == nil {
		return work(host)
	}
	if _, err := link.status(why); err != nil {
		return err
	}
	err = work(host)
	link.note(why, err)
	return err
}

// awaitBriefly returns nil once a host has answered. If that takes too long,
// the attempt to connect goes on.
func (h *hosts) awaitBriefly(ctx context.Context, v tfvalue.Object, why purpose) error {
	link, err := h.link(v)
	if link == nil {
		return err
	}
	if answered, err := link.status(why); answered || err != nil {
		return err
	}
	brief, cancel := context.WithTimeout(ctx, max(time.Until(link.briefUntil), 50*time.Millisecond))
	defer cancel()
	err = h.use(v, why, func(host engine.Host) error {
		_, err := host.Observe(brief, &kind.Dir{Common: kind.Common{Path: "/"}})
		return err
	})
	if err != nil && brief.Err() != nil && ctx.Err() == nil {
		return errNoAnswer
	}
	return err
}

func (l *link) status(why purpose) (answered bool, failure error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.answered, l.failures[why]
}

func (l *link) note(why purpose, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case err == nil:
		l.answered = true
	case unreachable(err) && l.failures[why] == nil:
		if l.failures == nil {
			l.failures = map[purpose]error{}
		}
		l.answered, l.failures[why] = false, err
		if why == destroying {
			l.client.Retry()
		}
	}
}
