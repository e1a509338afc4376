package session

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/terminal"
)

// loginVariable holds the process ID of the shell that sshd started.
const loginVariable = "ENSURE_LOGIN_PID"

// A login is how sshd would start a command.
type login struct {
	shell string
	env   []string
}

// findLogin recovers the environment that sshd gave the login shell. Each
// command then gets a shell of its own, and sees the start-up files as earlier
// tasks left them. Without /proc, their effects are those of the session's start.
func findLogin() login {
	pid := os.Getenv(loginVariable)
	_ = os.Unsetenv(loginVariable)
	environ, _ := os.ReadFile(filepath.Join("/proc", cmp.Or(pid, "none"), "environ"))
	env := strings.FieldsFunc(string(environ), func(r rune) bool { return r == 0 })
	for _, entry := range env {
		if shell, ok := strings.CutPrefix(entry, "SHELL="); ok && shell != "" {
			return login{shell, env}
		}
	}
	return login{"/bin/sh", os.Environ()}
}

// A feeder writes a command's input, and calls end when there is no more.
type feeder func(stdin io.Writer, end func())

// run returns what ssh would exit with. When ctx ends it does as sshd does for
// a client that has gone: it closes the command's pipes, or hangs up its terminal.
func (l login) run(ctx context.Context, req request, out *answer, feed feeder) (int, error) {
	cmd := &exec.Cmd{
		Path: l.shell, Args: []string{filepath.Base(l.shell), "-c", req.Command}, Env: l.env,
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	var err error
	if req.Terminal {
		err = runOnTerminal(ctx, cmd, req.TerminalType, out, feed)
	} else {
		err = runOnPipes(ctx, cmd, out, feed)
	}
	switch {
	case err != nil:
		return 0, err
	case cmd.ProcessState.ExitCode() < 0:
		return 255, nil
	}
	return cmd.ProcessState.ExitCode(), nil
}

// runOnPipes fails only if the command did not start.
func runOnPipes(ctx context.Context, cmd *exec.Cmd, out *answer, feed feeder) error {
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	stderr, errErr := cmd.StderrPipe()
	if err := errors.Join(inErr, outErr, errErr); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _, _, _ = stdin.Close(), stdout.Close(), stderr.Close() })()
	go feed(stdin, func() { _ = stdin.Close() })
	var copies sync.WaitGroup
	copies.Go(func() { _, _ = io.Copy(output{out, stdoutFrame}, stdout) })
	copies.Go(func() { _, _ = io.Copy(output{out, stderrFrame}, stderr) })
	copies.Wait()
	_ = cmd.Wait()
	return nil
}

// runOnTerminal fails only if the command did not start.
func runOnTerminal(ctx context.Context, cmd *exec.Cmd, terminalType string, out *answer, feed feeder) error {
	term, device, err := terminal.Open(output{out, stdoutFrame})
	if err != nil {
		return err
	}
	defer term.Finish()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = device, device, device
	cmd.SysProcAttr.Setctty = true
	cmd.Env = append(slices.Clone(cmd.Env), "SSH_TTY="+device.Name())
	if terminalType != "" {
		cmd.Env = append(cmd.Env, "TERM="+terminalType)
	}
	err = cmd.Start()
	_ = device.Close()
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = term.Close() })()
	go feed(term, func() {})
	_ = cmd.Wait()
	return nil
}
