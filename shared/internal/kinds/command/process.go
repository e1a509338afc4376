package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/action"
)

const (
	// maxOutput is how much of the end of each stream is kept, and maxQuoted how
	// much of that an error shows.
	maxOutput, maxQuoted = 64 << 10, 2 << 10
	// grace is the time between asking a process group to end and killing it.
	grace = 2 * time.Second
)

func (c *Command) run(ctx context.Context, step *action.Step) error {
	argv := c.Argv
	if c.Shell != "" {
		argv = []string{"/bin/sh", "-c", c.Shell}
	}
	output, err := c.execute(ctx, step, argv)
	if output != nil && c.Sensitive {
		output.Stdout, output.Stderr = "", ""
	}
	step.Output = output
	if err != nil {
		return fmt.Errorf("%w%s", err, c.quote(output))
	}
	return nil
}

func (c *Command) unlessHolds(ctx context.Context, step *action.Step) (bool, error) {
	output, err := c.execute(ctx, step, []string{"/bin/sh", "-c", c.Unless})
	if _, exited := errors.AsType[exitError](err); err != nil && !exited {
		return false, fmt.Errorf("unless: %w", err)
	}
	return output.ExitCode == 0, nil
}

type exitError int

func (code exitError) Error() string { return fmt.Sprintf("it failed with exit code %d", int(code)) }

// execute runs a program in a session of its own, so with no terminal to ask
// questions on, and with nothing on standard input. The output is nil if it did not start.
func (c *Command) execute(ctx context.Context, step *action.Step, argv []string) (*action.Output, error) {
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, c.Timeout, fmt.Errorf("the timeout of %v had passed", c.Timeout))
		defer cancel()
	}
	cmd, err := c.prepare(ctx, step, argv)
	if err != nil {
		return nil, err
	}
	var stdout, stderr tail
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return endGroup(cmd.Process.Pid) }
	cmd.WaitDelay = 250 * time.Millisecond // for a child that it leaves running, with its output open
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("cannot start it: %w", err)
	}
	err = cmd.Wait()
	output := &action.Output{Stdout: stdout.text(), Stderr: stderr.text(), ExitCode: cmd.ProcessState.ExitCode()}
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return output, nil
	case ctx.Err() != nil:
		return output, fmt.Errorf("it was stopped: %w", context.Cause(ctx))
	case output.ExitCode > 0:
		return output, exitError(output.ExitCode)
	}
	return output, fmt.Errorf("it failed: %w", err)
}

func (c *Command) prepare(ctx context.Context, step *action.Step, argv []string) (cmd *exec.Cmd, err error) {
	cmd = exec.CommandContext(ctx, c.program(argv[0]), argv[1:]...)
	if c.Chdir != "" {
		cmd.Dir, err = action.Absolute("", c.Chdir)
		if err != nil {
			return nil, err
		}
		if _, err := os.Stat(cmd.Dir); err != nil {
			return nil, fmt.Errorf("chdir: %w", err)
		}
	}
	cmd.Env = append(cmd.Environ(), step.Env...)
	for name, value := range c.Environment {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	if step.Lock != nil {
		cmd.ExtraFiles = []*os.File{step.Lock}
	}
	return cmd, nil
}

// program looks in the command's own PATH, if it has one.
func (c *Command) program(name string) string {
	for _, dir := range filepath.SplitList(c.Environment["PATH"]) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(dir) && !strings.Contains(name, "/") {
			return path
		}
	}
	return name
}

func endGroup(leader int) error {
	err := syscall.Kill(-leader, syscall.SIGTERM)
	for deadline := time.Now().Add(grace); err == nil && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		err = syscall.Kill(-leader, 0)
	}
	if err == nil {
		_ = syscall.Kill(-leader, syscall.SIGKILL)
	}
	return nil
}

// quote returns the end of the output, to follow an error.
func (c *Command) quote(output *action.Output) (text string) {
	if output == nil {
		return ""
	}
	if c.Sensitive {
		return " (its output is hidden, since it is sensitive)"
	}
	for _, stream := range []string{output.Stdout, output.Stderr} {
		stream = strings.TrimSpace(stream)
		if stream != "" {
			text += "\n" + lastOf(stream, maxQuoted)
		}
	}
	return text
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	if len(*t) > 2*maxOutput {
		*t = append((*t)[:0], (*t)[len(*t)-maxOutput-1:]...)
	}
	*t = append(*t, p...)
	return len(p), nil
}

func (t *tail) text() string { return lastOf(string(*t), maxOutput) }

func lastOf(text string, size int) string {
	if len(text) > size {
		text = "[...]" + text[len(text)-size:]
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
