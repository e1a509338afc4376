// Package warm runs a module's payload in a fork of a Python that has already
// started. python/ holds its code. It needs Linux.
package warm

import (
	"os"
	"syscall"
)

// A Job is one run of a payload.
type Job struct {
	// Session is the ID that Keep was given.
	Session string
	// Python is the command that would run the payload, without arguments.
	Python []string
	// Script is the payload, and Path its file. Path is empty if it came on standard input.
	Script []byte
	Path   string
	// Builtin says that the module is Ansible's own. Only those share libraries
	// from outside Python's, since another may look for them in a place of its own.
	Builtin bool
	// OpenFiles is the task's soft limit on open files, which Go hides from this process.
	OpenFiles string
	Stdout    *os.File
	// Starting is called before the payload runs, if it is going to.
	Starting func()
}

// Run returns how the payload ended. After an error, none of it has run.
func (j Job) Run() (syscall.WaitStatus, error) { return j.run() }
