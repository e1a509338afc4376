// Package early keeps the start and the exit of ensure-module out of the time
// that a task takes through a session.
package early

import (
	"errors"

	"golang.org/x/sys/unix"
)

// Answered follows an answer, once nothing is left to do but exit. The
// collection's plugin_utils/request.py then waits no longer.
const Answered = "ensure-answered\n"

// AwaitInput returns false if standard input has ended with nothing in it, as it does
// when the session had no task for a program that it started early. It reads none.
// If it has to wait, it first calls prepare.
func AwaitInput(prepare func()) bool {
	if poll(0) == 0 {
		prepare()
	}
	return poll(-1) != unix.POLLHUP
}

func poll(timeout int) (events int16) {
	stdin := []unix.PollFd{{Fd: 0, Events: unix.POLLIN}}
	for {
		if _, err := unix.Poll(stdin, timeout); !errors.Is(err, unix.EINTR) {
			return stdin[0].Revents
		}
	}
}
