package fleet

import (
	"errors"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A Status says in a word how a task ended on a host.
type Status string

// The statuses. Skipped is for a host on which the task was never started.
const (
	OK          Status = "ok"
	Clean       Status = "clean"
	Unchanged   Status = "unchanged"
	Changed     Status = "changed"
	WouldChange Status = "would_change"
	Drifted     Status = "drifted"
	Unchecked   Status = "unchecked"
	Locked      Status = "locked"
	NoState     Status = "no_state"
	Unreachable Status = "unreachable"
	Failed      Status = "failed"
	Skipped     Status = "skipped"
)

// summaryOrder goes from the best to the worst.
var summaryOrder = []Status{OK, Clean, Unchanged, Changed, WouldChange, Drifted, Unchecked, Locked, NoState, Unreachable, Failed, Skipped}

func statusOf(err error) Status {
	switch {
	case errors.Is(err, remote.ErrUnreachable):
		return Unreachable
	case errors.Is(err, state.ErrMissing):
		return NoState
	case cli.IsLocked(err):
		return Locked
	}
	return Failed
}

// Exit returns how a command ends whose hosts have these statuses: as on the worst of them.
func Exit(statuses ...Status) error {
	has := func(wanted ...Status) bool {
		return slices.ContainsFunc(statuses, func(status Status) bool { return slices.Contains(wanted, status) })
	}
	switch {
	case has(Failed, Unreachable, NoState, Unchecked):
		return cli.Failed
	case has(Locked):
		return cli.Locked
	case has(Skipped):
		return cli.Failed
	case has(WouldChange, Drifted):
		return cli.Differs
	}
	return nil
}
