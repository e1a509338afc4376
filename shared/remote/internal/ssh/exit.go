package ssh

import (
	"strings"
	"unicode"
)

// An Exit is how ssh ended.
type Exit struct {
	// Code is -1 after a signal.
	Code int
	// Message is the end of standard error, or else names the code.
	Message string
}

// BadHostKey reports whether a host's key was unknown or wrong.
func (e Exit) BadHostKey() bool { return strings.Contains(e.Message, "Host key verification failed") }

// UnknownHostKey reports whether a host's key was refused, and not for having changed.
func (e Exit) UnknownHostKey() bool {
	return e.BadHostKey() && !strings.Contains(e.Message, "has changed and you have requested strict checking")
}

// Denied reports whether the server refused the login.
func (e Exit) Denied() bool {
	return strings.Contains(e.Message, "Permission denied (") || strings.Contains(e.Message, "Too many authentication failures")
}

// Unreachable reports whether the fault lies in reaching the host, and not in
// the command that ran there.
func (e Exit) Unreachable() bool {
	return e.Code == 255 || e.Code == -1 || strings.Contains(e.Message, "System is booting up")
}

// A Tail keeps the end of what is written to it.
type Tail struct{ data []byte }

func (t *Tail) Write(p []byte) (int, error) {
	const limit = 2048
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-limit):]
	return len(p), nil
}

// String drops control characters, which could drive the user's terminal.
func (t *Tail) String() string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return -1
		}
		return r
	}, string(t.data)))
}
