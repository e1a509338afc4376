package document

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
)

// Program is a command whose output is a document.
type Program struct {
	Args []string // the first is the program
	Dir  string
	Env  []string // added to our own
	// Interactive gives it our stdin and stderr, so that it can ask for a password. Otherwise the end of its
	// stderr becomes part of the error.
	Interactive bool
}

// Output runs the program and returns what it printed. It is killed when ctx ends, or when it has printed more
// than limit.
func (p Program) Output(ctx context.Context, limit int64) ([]byte, error) {
	running, kill := context.WithCancel(ctx)
	defer kill()
	cmd := exec.CommandContext(running, p.Args[0], p.Args[1:]...)
	cmd.Dir, cmd.WaitDelay = p.Dir, time.Second
	cmd.Env = append(cmd.Environ(), p.Env...)
	stdout, pipe := io.Pipe()
	stderr := &tail{}
	cmd.Stdout, cmd.Stderr = pipe, stderr
	if p.Interactive {
		cmd.Stdin, cmd.Stderr = os.Stdin, os.Stderr
	}
	ended := make(chan error, 1)
	go func() {
		ended <- cmd.Run()
		_ = pipe.Close()
	}()

	name := "`" + strings.Join(p.Args[:min(3, len(p.Args))], " ") + "`" // later words may hold secrets
	printed, err := input.Read(stdout, "the output of "+name, limit)
	if err != nil {
		kill()
		_ = stdout.Close()
		<-ended
		return nil, err
	}
	err = <-ended
	switch _, exited := errors.AsType[*exec.ExitError](err); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // it may leave a daemon that holds the pipe
		return printed, nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s was stopped: %w", name, context.Cause(ctx))
	case !exited:
		return nil, fmt.Errorf("%s cannot be run: %w", name, err)
	case len(stderr.text) == 0:
		return nil, fmt.Errorf("%s failed: %w", name, err)
	}
	return nil, fmt.Errorf("%s failed:\n%s", name, bytes.TrimSpace(stderr.text))
}

// tail keeps the end of what is written to it.
type tail struct{ text []byte }

func (t *tail) Write(data []byte) (int, error) {
	const kept = 16 << 10
	t.text = append(t.text, data...)
	t.text = t.text[max(0, len(t.text)-kept):]
	return len(data), nil
}
