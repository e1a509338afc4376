// Package ssh runs the system's ssh, safely and without a terminal.
package ssh

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode"
)

// A Process is one running ssh.
type Process struct {
	// In and Out are the remote command's.
	In  io.Writer
	Out *bufio.Reader

	stdin  *os.File
	kill   context.CancelFunc
	cmd    *exec.Cmd
	stderr Tail
	ended  chan struct{}
}

// Start runs a command on the target. Connecting may take up to timeout.
func (c *Command) Start(remoteCommand string, timeout time.Duration) (*Process, error) {
	inRead, inWrite, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer inRead.Close()
	outRead, outWrite, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, inWrite.Close())
	}
	defer outWrite.Close()

	ctx, kill := context.WithCancel(context.Background())
	p := &Process{In: inWrite, Out: bufio.NewReader(outRead), stdin: inWrite, kill: kill, ended: make(chan struct{})}
	context.AfterFunc(ctx, func() { _, _ = inWrite.Close(), outRead.Close() })
	p.cmd = command(ctx, slices.Concat([]string{"-o", connectTimeout(timeout)}, c.arguments(), []string{"--", c.host, remoteCommand}))
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = inRead, outWrite, &p.stderr
	if c.sudoPassword != "" {
		p.cmd.Stderr = &sudoAnswerer{password: c.sudoPassword, stdin: inWrite, stderr: &p.stderr}
	}
	if err := p.cmd.Start(); err != nil {
		kill()
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait()
		close(p.ended)
	}()
	return p, nil
}

// command puts ssh in a session of its own. There neither it nor a jump host's
// ssh can prompt, and Ctrl-C does not cut off the operations that are winding down.
func command(ctx context.Context, args []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "ssh", args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second // a ControlPersist master may keep stderr open
	return cmd
}

// Kill ends ssh at once, and with it all reads and writes.
func (p *Process) Kill() { p.kill() }

// Stop ends the remote command's input, gives it a while to end, and then kills
// ssh. It may be called more than once.
func (p *Process) Stop() Exit {
	const grace = 10 * time.Second
	_ = p.stdin.Close()
	timer := time.AfterFunc(grace, p.kill)
	defer timer.Stop()
	<-p.ended
	p.kill()
	return Exit{p.cmd.ProcessState.ExitCode(), cmp.Or(p.stderr.String(), "ssh: "+p.cmd.ProcessState.String())}
}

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
