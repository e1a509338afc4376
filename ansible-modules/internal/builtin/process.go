package builtin

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// A process is a command that is ready to run as it would under Python.
type process struct {
	*exec.Cmd
	stdin string
}

func newProcess(ctx context.Context, argv []string, dir, stdin string) (process, error) {
	// Python searches after it has changed directory, and has a path of its own for when none is set.
	for _, entry := range strings.Split(os.Getenv("PATH"), ":") {
		if !strings.HasPrefix(entry, "/") {
			return process{}, errors.New("PATH is empty, or has a relative entry")
		}
	}
	environment, err := pythonEnvironment(ctx)
	if err != nil {
		return process{}, err
	}
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, environment
	return process{cmd, stdin}, nil
}

// pythonEnvironment returns what the children of a module see. Python leaves the
// C locale for C.UTF-8, and Ansible replaces a locale that the host lacks.
func pythonEnvironment(ctx context.Context) ([]string, error) {
	environment := os.Environ()
	for _, name := range []string{"PYTHONPATH", "PYTHONCOERCECLOCALE"} {
		if _, set := os.LookupEnv(name); set {
			return nil, errors.New(name + " is set")
		}
	}
	characters := ""
	for _, name := range []string{"LANG", "LC_CTYPE"} {
		if value := os.Getenv(name); value != "" {
			characters = value
		}
	}
	if os.Getenv("LC_ALL") == "" && slices.Contains([]string{"", "C", "POSIX"}, characters) {
		environment = append(environment, "LC_CTYPE=C.UTF-8")
	}
	probe := exec.CommandContext(ctx, "locale", "charmap")
	probe.Env = environment
	if out, _ := probe.CombinedOutput(); string(out) != "UTF-8\n" && string(out) != "ANSI_X3.4-1968\n" {
		return nil, errors.New("the locale is not installed, or is not UTF-8")
	}
	return environment, nil
}

// run returns an error only if the program did not start. A signal is a negative code.
func (p process) run() (stdout, stderr string, code int, err error) {
	var outputs [2]*output
	for i, stream := range []*io.Writer{&p.Stdout, &p.Stderr} {
		reader, writer, err := os.Pipe()
		if err != nil {
			return "", "", 0, err
		}
		defer reader.Close()
		defer writer.Close()
		*stream, outputs[i] = writer, &output{reader: reader, writer: writer}
	}
	p.Stdin = os.Stdin
	if p.stdin != "" {
		p.Stdin, p.WaitDelay = strings.NewReader(p.stdin), silence
	}
	closeInheritedOnExec()
	if err := p.Start(); err != nil {
		return "", "", 0, err
	}

	var reading sync.WaitGroup
	for _, o := range outputs {
		o.writer.Close()
		reading.Go(o.read)
	}
	_ = p.Wait()
	done := make(chan struct{})
	go func() { reading.Wait(); close(done) }()
	awaitSilence(done, outputs)

	code = p.ProcessState.ExitCode()
	if status := p.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		code = -int(status.Signal())
	}
	return outputs[0].text.String(), outputs[1].text.String(), code, nil
}

// closeInheritedOnExec keeps from a command the files that this process was started with.
func closeInheritedOnExec() {
	open, _ := os.ReadDir("/proc/self/fd")
	for _, entry := range open {
		if fd, _ := strconv.Atoi(entry.Name()); fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
}

// silence is how long output is awaited from what a command has left running.
const silence = time.Second

type output struct {
	reader, writer *os.File
	text           strings.Builder
	size           atomic.Int64
}

func (o *output) Write(data []byte) (int, error) {
	o.size.Add(int64(len(data)))
	return o.text.Write(data)
}

func (o *output) read() { _, _ = io.Copy(o, o.reader) }

// awaitSilence returns once both outputs are read to their end, or have stayed silent.
func awaitSilence(done <-chan struct{}, outputs [2]*output) {
	size := func() int64 { return outputs[0].size.Load() + outputs[1].size.Load() }
	for {
		before := size()
		select {
		case <-done:
			return
		case <-time.After(silence):
		}
		if size() == before {
			outputs[0].reader.Close()
			outputs[1].reader.Close()
		}
	}
}
