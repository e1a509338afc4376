// Package crash keeps a fault in our own code from passing for a held lock:
// Go ends a program that panics with exit code 2, which here means "locked".
package crash

import (
	"fmt"
	"os"
	"runtime/debug"
	"syscall"
)

// Guard, first in a program, makes what no code can recover from end it by
// SIGABRT: running out of memory, say, or a panic in a library's goroutine.
func Guard() {
	debug.SetTraceback("crash")
	// A core dump would hold the secrets that were in memory.
	var core syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_CORE, &core) == nil {
		core.Cur = 0
		_ = syscall.Setrlimit(syscall.RLIMIT_CORE, &core)
	}
}

// Exit, deferred in main or a goroutine, makes a panic end the program with exit code 1.
func Exit() {
	if cause := recover(); cause != nil {
		fmt.Fprintln(os.Stderr, describe(cause))
		os.Exit(1)
	}
}

// Recover, deferred, makes a panic the function's error.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = describe(cause)
	}
}

func describe(cause any) error {
	return fmt.Errorf("internal error, which is a bug in ensure: %v\n%s", cause, debug.Stack())
}
