package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"

	"github.com/hashicorp/go-plugin/runner"
)

// guardScript kills its process group when its input ends. The kernel closes
// that pipe when the host dies, so this works after SIGKILL too, on a plugin
// that hangs, and on the plugin's children.
const guardScript = "read line; kill -s KILL 0"

// A process runs a plugin for go-plugin, in a process group that cannot
// outlive the host.
type process struct {
	cmd            *exec.Cmd
	stdout, stderr io.ReadCloser
	// exited is closed when the plugin is gone and cmd.ProcessState is set.
	exited chan struct{}

	mu       sync.Mutex
	group    int
	lifeline *os.File
	killed   bool
}

var _ runner.Runner = (*process)(nil)

func newProcess(program string) *process {
	cmd := exec.Command(program)
	cmd.Dir = "/"
	// The host's environment holds credentials and, in a Terraform provider,
	// go-plugin settings that are meant for the provider itself.
	for _, name := range []string{"PATH", "HOME", "TMPDIR"} {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	return &process{cmd: cmd, exited: make(chan struct{})}
}

func (p *process) Start(context.Context) (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.killed {
		return errClosed
	}
	stdin, lifeline, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdin.Close()
	p.lifeline = lifeline

	// On a host with no shell there is no guard, and Serve watches the pipe.
	guard := exec.Command("/bin/sh", "-c", guardScript)
	guard.Stdin, guard.Dir, guard.Env, guard.SysProcAttr = stdin, "/", []string{}, &syscall.SysProcAttr{Setpgid: true}
	if guard.Start() == nil {
		p.group = guard.Process.Pid
	}
	p.cmd.Stdin, p.cmd.SysProcAttr = stdin, &syscall.SysProcAttr{Setpgid: true, Pgid: p.group}
	err = p.spawn()
	if err == nil && p.group == 0 {
		p.group = p.cmd.Process.Pid
	}
	go func() {
		defer close(p.exited)
		_ = p.cmd.Wait()
		_ = p.Kill(context.Background())
		_ = guard.Wait()
	}()
	return err
}

// spawn makes its own pipes, since those of exec.Cmd lose their last words to Wait.
func (p *process) spawn() error {
	stdout, stdoutEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdoutEnd.Close()
	p.stdout = stdout
	stderr, stderrEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stderrEnd.Close()
	p.stderr = stderr
	p.cmd.Stdout, p.cmd.Stderr = stdoutEnd, stderrEnd
	return p.cmd.Start()
}

// Kill signals the group once, before the guard that holds its number is reaped.
func (p *process) Kill(context.Context) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.killed {
		return nil
	}
	p.killed = true
	if p.lifeline == nil {
		close(p.exited)
		return nil
	}
	if p.group != 0 {
		_ = syscall.Kill(-p.group, syscall.SIGKILL)
	}
	if p.cmd.Process != nil {
		_ = p.cmd.Process.Kill() // it may have left the group
	}
	return p.lifeline.Close()
}

func (p *process) Wait(context.Context) error {
	<-p.exited
	return errors.Join(p.stdout.Close(), p.stderr.Close())
}

// stop returns when the plugin is gone, whether or not it was started.
func (p *process) stop() {
	_ = p.Kill(context.Background())
	<-p.exited
}

func (p *process) PluginToHost(network, address string) (string, string, error) {
	if network != "unix" {
		return "", "", fmt.Errorf("it listens on %s, and only Unix sockets are allowed", network)
	}
	return network, address, nil
}

func (p *process) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}

func (p *process) Name() string                    { return p.cmd.Path }
func (p *process) ID() string                      { return strconv.Itoa(p.group) }
func (p *process) Stdout() io.ReadCloser           { return p.stdout }
func (p *process) Stderr() io.ReadCloser           { return p.stderr }
func (p *process) Diagnose(context.Context) string { return "" }
