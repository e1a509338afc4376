package queue

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
)

// ErrTimeout is wrapped when a turn did not come in time.
var ErrTimeout = errors.New("queue_timeout has passed")

// NoticeAfter is how long a wait lasts before it is announced.
const NoticeAfter = time.Second

type noticeKey struct{}

// WithNotice returns a context whose waits tell notice their cause.
func WithNotice(ctx context.Context, notice func(string)) context.Context {
	return context.WithValue(ctx, noticeKey{}, notice)
}

// Notice returns what WithNotice was given, or nil.
func Notice(ctx context.Context) func(string) {
	notice, _ := ctx.Value(noticeKey{}).(func(string))
	return notice
}

// Announce tells the cause of a wait to whoever listens.
func Announce(ctx context.Context, cause string) {
	if notice := Notice(ctx); notice != nil {
		notice(cause)
	}
}

// Lock takes the kernel lock on a file or directory, and sleeps in the kernel's
// queue until it is free. After an error the file is closed, or will be.
func Lock(ctx context.Context, file *os.File, exclusive bool, deadline time.Time) error {
	err := TryLock(file, exclusive)
	if !errors.Is(err, unix.EWOULDBLOCK) {
		if err != nil {
			_ = file.Close()
		}
		return err
	}
	// The call cannot be interrupted, so a waiter that gives up leaves it behind
	// to give the lock straight back.
	granted, abandoned := make(chan error), make(chan struct{})
	defer close(abandoned)
	go func() {
		err := flock(file, exclusive, 0)
		select {
		case granted <- err:
			if err == nil {
				return
			}
		case <-abandoned:
		}
		Unlock(file)
	}()
	for announce, expired := time.After(NoticeAfter), time.After(time.Until(deadline)); ; {
		select {
		case err := <-granted:
			return err
		case <-announce:
			if Notice(ctx) != nil {
				Announce(ctx, obstacle(holderOf(file.Name()), file.Name()))
			}
		case <-expired:
			return fmt.Errorf("%w: %s", ErrTimeout, obstacle(holderOf(file.Name()), file.Name()))
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// LockFile is Lock for a file that its last holder may remove. It returns what
// open gave, or nil if that gave none.
func LockFile(ctx context.Context, open func() *os.File, exclusive bool, deadline time.Time) (*os.File, error) {
	for file := open(); file != nil; file = open() {
		if err := Lock(ctx, file, exclusive, deadline); err != nil {
			return nil, err
		}
		if fsys.StandsAt(file, file.Name()) {
			return file, nil
		}
		Unlock(file)
	}
	return nil, nil
}

// TryLock takes the kernel lock if it is free.
func TryLock(file *os.File, exclusive bool) error { return flock(file, exclusive, unix.LOCK_NB) }

func flock(file *os.File, exclusive bool, flags int) error {
	how := unix.LOCK_SH
	if exclusive {
		how = unix.LOCK_EX
	}
	for {
		switch err := unix.Flock(int(file.Fd()), how|flags); {
		case err == nil:
			return nil
		case !errors.Is(err, unix.EINTR):
			return fmt.Errorf("take the kernel lock on %s: %w", file.Name(), err)
		}
	}
}

// Unlock gives up the kernel lock, and closes the file.
func Unlock(file *os.File) {
	// A child that is between fork and exec would keep the lock past Close.
	_ = unix.Flock(int(file.Fd()), unix.LOCK_UN)
	_ = file.Close()
}
