// Package lock describes the apply lock, a file that keeps every other writer
// off a host for the length of a run. The engine takes and obeys it.
package lock

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/queue"
)

// EnvID names the variable by which children of the holder pass the lock.
const EnvID = "ENSURE_LOCK_ID"

var (
	// ErrHeld is wrapped when someone else holds the apply lock.
	ErrHeld = errors.New("locked")
	// ErrQueueTimeout is wrapped when single operations held a directory for
	// longer than queue_timeout.
	ErrQueueTimeout = queue.ErrTimeout
)

// WithNotice returns a context whose operations call notice when they have waited
// a second for a lock, with a clause that names the holder. Without it, a wait
// for a directory is a warning in the report.
func WithNotice(ctx context.Context, notice func(cause string)) context.Context {
	return queue.WithNotice(ctx, notice)
}

// A Holder is the content of a lock file that ensure wrote.
type Holder struct {
	// Format is 1.
	Format int    `json:"ensure_lock"`
	ID     string `json:"id"`
	// Command is the program alone, since arguments may hold secrets.
	Command string    `json:"command"`
	PID     int       `json:"pid"`
	User    string    `json:"user"`
	Host    string    `json:"host"`
	Since   time.Time `json:"since"`
}

func (h *Holder) String() string {
	return fmt.Sprintf("%s (pid %d, %s@%s, since %s)", h.Command, h.PID, h.User, h.Host, h.Since.Format(time.RFC3339))
}

// A Status describes a lock file.
type Status struct {
	Path string `json:"path"`
	// Locked is set for a live holder, and for any file that ensure did not write.
	Locked bool `json:"locked"`
	// Stale is set when the kernel has proved the holder dead.
	Stale bool `json:"stale"`
	// Holder is nil unless ensure wrote the file.
	Holder *Holder `json:"holder"`
	// Obstacle names another program's kernel lock that would make a write wait,
	// on a directory above the state file or a recorded path.
	Obstacle string `json:"obstacle,omitempty"`
}

func (s Status) String() string {
	switch {
	case s.Stale:
		return fmt.Sprintf("unlocked: the lock %s was left by %v, which has died", s.Path, s.Holder)
	case !s.Locked:
		return "unlocked"
	}
	return s.Err().Error()
}

// Err returns an error that wraps ErrHeld and names the holder, or nil.
func (s Status) Err() error {
	if !s.Locked {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrHeld, s.Cause())
}

// Cause says who holds a lock that is held.
func (s Status) Cause() string {
	if s.Holder == nil {
		return fmt.Sprintf("the lock %s is held by someone other than ensure; whoever made the file must remove it", s.Path)
	}
	return fmt.Sprintf("the lock %s is held by %v", s.Path, s.Holder)
}

// A Lease is a hold on the apply lock.
type Lease struct {
	// ID lets children pass, as the value of EnvID.
	ID       string
	Warnings []string
	// Release gives the lock up, unless it belongs to a parent process. It fails
	// if the lock did not last until then.
	Release func() error
}
