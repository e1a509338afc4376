package warm

import (
	"errors"
	"syscall"
)

func (Job) run() (syscall.WaitStatus, error) {
	return 0, errors.New("on macOS, Python's libraries do not survive a fork")
}

// A Keeper has nothing to keep on macOS.
type Keeper struct{}

// Keep returns a Keeper.
func Keep(string) *Keeper { return &Keeper{} }

// SwitchTo does nothing.
func (*Keeper) SwitchTo(string) {}
