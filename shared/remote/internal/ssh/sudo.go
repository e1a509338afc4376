package ssh

import (
	"bytes"
	"io"
	"slices"
	"strings"
)

const sudoPrompt = "ensure-sudo-password:"

// WithSudoPassword makes a remote command run as root, through a sudo that may
// ask for the password of the Settings.
func WithSudoPassword(remoteCommand string) string {
	return "exec sudo -S -p " + sudoPrompt + " -H -- " + strings.TrimPrefix(remoteCommand, "exec ")
}

// A sudoAnswerer watches standard error. It sends the password only when sudo
// asks, so that no other program reads it, and only once, so that a wrong one
// does not lock the account.
type sudoAnswerer struct {
	password string
	stdin    io.WriteCloser
	stderr   *Tail
	asked    bool
}

func (a *sudoAnswerer) Write(p []byte) (int, error) {
	n, err := a.stderr.Write(p)
	before, after, asks := bytes.Cut(a.stderr.data, []byte(sudoPrompt))
	if !asks {
		return n, err
	}
	a.stderr.data = slices.Concat(before, after)
	if a.asked {
		_, _ = a.stderr.Write([]byte("sudo did not accept sudo_password\n"))
		_ = a.stdin.Close()
	} else {
		_, _ = io.WriteString(a.stdin, a.password+"\n") // a closed input shows in how ssh ends
	}
	a.asked = true
	return n, err
}
