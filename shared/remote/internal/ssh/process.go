// Package ssh runs the system's ssh, safely and without a terminal.
package ssh

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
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

func connectTimeout(timeout time.Duration) string {
	return fmt.Sprintf("ConnectTimeout=%.0f", max(1, math.Ceil(timeout.Seconds())))
}
