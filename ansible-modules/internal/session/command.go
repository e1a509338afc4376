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

func (l login) command(text string) *exec.Cmd {
	return &exec.Cmd{
		Path: l.shell, Args: []string{filepath.Base(l.shell), "-c", text}, Env: l.env,
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
}

// run returns what ssh would exit with, and fails only if the command did not
// start. When ctx ends it closes the command's pipes, as sshd does for a client that has
// gone. A terminal is hung up only when it next has output, since with the stock plugin
// a task's timeout does not kill a silent command.
func (s *server) run(ctx context.Context, req request, out *answer, feed feeder) (code int, err error) {
	if req.Terminal {
		cmd := s.login.command(req.Command)
		err = runOnTerminal(ctx, cmd, req.TerminalType, out, feed)
		return exitCode(cmd), err
	}
	p := s.spare.take(req)
	if p == nil {
		p, err = startOnPipes(s.login.command(req.Command))
	}
	if err != nil {
		return 0, err
	}
	p.attend(ctx, out, feed)
	return exitCode(p.cmd), nil
}

func exitCode(cmd *exec.Cmd) int {
	if code := cmd.ProcessState.ExitCode(); code >= 0 {
		return code
	}
	return 255
}

// A process is a command that has been started on pipes.
type process struct {
	cmd            *exec.Cmd
	stdin          io.WriteCloser
	stdout, stderr io.ReadCloser
}

func startOnPipes(cmd *exec.Cmd) (*process, error) {
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	stderr, errErr := cmd.StderrPipe()
	if err := errors.Join(inErr, outErr, errErr); err != nil {
		return nil, err
	}
	return &process{cmd, stdin, stdout, stderr}, cmd.Start()
}

func (p *process) closePipes() { _, _, _ = p.stdin.Close(), p.stdout.Close(), p.stderr.Close() }

// attend feeds the process, and passes on its output until it has ended.
func (p *process) attend(ctx context.Context, out *answer, feed feeder) {
	defer context.AfterFunc(ctx, p.closePipes)()
	go feed(p.stdin, func() { _ = p.stdin.Close() })
	var copies sync.WaitGroup
	copies.Go(func() { _, _ = io.Copy(output{out, stdoutFrame}, p.stdout) })
	copies.Go(func() { _, _ = io.Copy(output{out, stderrFrame}, p.stderr) })
	copies.Wait()
	_ = p.cmd.Wait()
}

// whileWanted fails once its request has been cancelled.
type whileWanted struct {
	ctx context.Context
	io.Writer
}

func (w whileWanted) Write(data []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Writer.Write(data)
}

func runOnTerminal(ctx context.Context, cmd *exec.Cmd, terminalType string, out *answer, feed feeder) error {
	term, device, err := terminal.Open(whileWanted{ctx, output{out, stdoutFrame}})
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
	go feed(term, func() {})
	_ = cmd.Wait()
	return nil
}
