package terraform

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
)

const retryInterval = 50 * time.Millisecond

// ReadState returns the resources in a state file. Terraform rewrites state in place, so an incomplete file is
// read again for as long as Terraform holds its lock and ctx allows.
func ReadState(ctx context.Context, path string) (*State, error) {
	for lastTry := false; ; {
		data, err := input.ReadText(path, document.MaxSize)
		if err != nil {
			return nil, err
		}
		state, err := ParseState(data, path)
		if lastTry || !errors.Is(err, errIncomplete) && !errors.Is(err, errDamaged) {
			return state, err
		}
		// A writer may have finished since the read, so a free lock still earns one more try.
		lastTry = !isLocked(path)
		if lastTry {
			continue
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("%w; Terraform holds its lock, so try again when it has finished", err)
		case <-time.After(retryInterval):
		}
	}
}

// isLocked asks about Terraform's lock without taking one, since even a shared lock would make a plan fail.
func isLocked(path string) bool {
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	lock := unix.Flock_t{Type: unix.F_RDLCK}
	return unix.FcntlFlock(file.Fd(), unix.F_GETLK, &lock) == nil && lock.Type != unix.F_UNLCK
}
