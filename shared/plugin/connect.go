package plugin

import (
	"bytes"
	"errors"
	"fmt"
	"net/rpc"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
)

// connect starts p and shakes hands. Its errors continue a sentence that names
// the plugin. The caller bounds the wait by killing p.
func connect(p *process) (*rpc.Client, error) {
	var socketDir string
	// Once connected, nothing needs the socket's name, and nothing is left to clean up.
	defer func() { _ = os.RemoveAll(socketDir) }()
	var stderr excerpt
	launcher := goplugin.NewClient(&goplugin.ClientConfig{
		HandshakeConfig:  handshake,
		Plugins:          goplugin.PluginSet{serviceName: binding{}},
		Logger:           hclog.New(&hclog.LoggerOptions{Level: hclog.Off}),
		Stderr:           &stderr,
		SkipHostEnv:      true,
		UnixSocketConfig: &goplugin.UnixSocketConfig{TempDir: socketRoot()},
		RunnerFunc: func(_ hclog.Logger, proposed *exec.Cmd, dir string) (runner.Runner, error) {
			socketDir, p.cmd.Env = dir, append(p.cmd.Env, proposed.Env...)
			return p, nil
		},
	})
	client, err := dispense(launcher)
	if err == nil {
		return client, nil
	}
	p.stop()
	if p.cmd.Process == nil {
		return nil, explainExec(err)
	}
	// Let the last of stderr arrive, unless a process that left the group holds it open.
	for deadline := time.Now().Add(time.Second); !launcher.Exited() && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	return nil, explainHandshake(err, p.cmd.ProcessState, stderr.String())
}

func dispense(launcher *goplugin.Client) (*rpc.Client, error) {
	protocol, err := launcher.Client()
	if err != nil {
		return nil, err
	}
	client, err := protocol.Dispense(serviceName)
	if err != nil {
		return nil, err
	}
	return client.(*rpc.Client), nil
}

// socketRoot keeps a socket's path within the 104 bytes that macOS allows.
func socketRoot() string {
	if dir := os.TempDir(); len(dir) <= 60 && strings.HasPrefix(dir, "/") {
		return dir
	}
	return "/tmp"
}

func explainExec(err error) error {
	if errors.Is(err, syscall.ENOEXEC) {
		return fmt.Errorf("cannot be run; is it built for another platform? (%w)", syscall.ENOEXEC)
	}
	return fmt.Errorf("cannot be run: %w", err)
}

// go-plugin tells its failures apart by their text alone.
var otherVersion = regexp.MustCompile(`(?i)incompatible API version.*Plugin version: (\d+)`)

func explainHandshake(err error, exit *os.ProcessState, stderr string) error {
	if match := otherVersion.FindStringSubmatch(err.Error()); match != nil {
		return fmt.Errorf("speaks protocol %s, and this release of ensure speaks %d; build it against this release", match[1], protocolVersion)
	}
	reason, _, _ := strings.Cut(err.Error(), "\n")
	if printed, ok := strings.CutPrefix(reason, "Unrecognized remote plugin message: "); ok {
		reason = fmt.Sprintf("it printed %.80q; a plugin calls plugin.Serve before it prints anything", printed)
		if printed == "" {
			reason = "it ended with " + exit.String()
		}
	}
	if stderr != "" {
		reason += ": " + stderr
	}
	return errors.New("did not shake hands: " + reason)
}

// An excerpt keeps the start of what is written to it. It is shown only for a
// plugin that failed to start, which has seen no secret yet.
type excerpt struct {
	mu   sync.Mutex
	text []byte
}

func (e *excerpt) Write(data []byte) (int, error) {
	const size = 500
	e.mu.Lock()
	defer e.mu.Unlock()
	e.text = append(e.text, data[:min(len(data), size-len(e.text))]...)
	return len(data), nil
}

func (e *excerpt) String() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return string(bytes.ToValidUTF8(bytes.TrimSpace(e.text), []byte("?")))
}
