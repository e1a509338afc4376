package session

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/hashicorp/yamux"
)

const (
	// idleLimit is that of the connections that Ansible keeps by default.
	idleLimit = time.Minute
	// trustedFor is how long after a request the link is taken to be alive. No host reboots as fast.
	trustedFor = time.Second
	// startLimit bounds the start of the server, which is already on the host.
	startLimit = time.Minute
	checkEvery = 200 * time.Millisecond
)

// A Plan says how to reach a host, and for whom.
type Plan struct {
	// ID is sent to each client once its request can be taken.
	ID string `json:"id"`
	// Command is ssh, running the launcher, and Orders make that start Serve.
	Command []string `json:"command"`
	Orders  string   `json:"orders"`
	// Socket lies in a directory that only this user can open. Removing it ends the relay.
	Socket string `json:"socket"`
	// Owner is the process of the Ansible run. Its end ends the relay.
	Owner int `json:"owner"`
	// Timeout is how many seconds a quiet link has to answer.
	Timeout int `json:"timeout"`
}

type relay struct {
	Plan
	session  *yamux.Session
	listener *net.UnixListener
	clients  sync.WaitGroup
	active   atomic.Int32
	// lastUse is when a request last ended.
	lastUse atomic.Pointer[time.Time]
}

// Relay starts a session, calls ready, and gives each client of the socket a
// stream of it. It returns when the session has ended.
func Relay(plan Plan, ready func(hello string)) error {
	ssh := exec.Command(plan.Command[0], plan.Command[1:]...)
	ssh.Stderr = os.Stderr
	stdin, inErr := ssh.StdinPipe()
	stdout, outErr := ssh.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	if err := ssh.Start(); err != nil {
		return err
	}
	kill := func() { _, _ = ssh.Process.Kill(), stdout.Close() }
	defer func() {
		_ = stdin.Close()
		defer time.AfterFunc(5*time.Second, kill).Stop()
		_ = ssh.Wait()
	}()

	watchdog := time.AfterFunc(startLimit, kill)
	channel := link{bufio.NewReader(stdout), stdin}
	hello, err := awaitGreeting(channel, plan.Orders)
	watchdog.Stop()
	if err != nil {
		return err
	}
	r := &relay{Plan: plan}
	r.touch()
	r.session, err = yamux.Client(channel, streams())
	if err != nil {
		return err
	}
	socket, err := r.listen()
	if err != nil {
		return err
	}
	ready(hello)
	go r.closeWhenUnwanted(socket)
	for {
		client, err := r.listener.AcceptUnix()
		if err != nil {
			r.clients.Wait()
			return nil //nolint:nilerr // the listener was closed
		}
		r.clients.Go(func() { r.carry(client) })
	}
}

func awaitGreeting(channel link, orders string) (hello string, err error) {
	_, _ = io.WriteString(channel, orders) // if ssh has ended, the read says so
	lines := channel.Reader.(*bufio.Reader)
	for {
		line, err := lines.ReadSlice('\n')
		word, rest, _ := strings.Cut(strings.TrimSpace(string(line)), " ")
		switch {
		case word == greeting:
			return rest, nil
		case word == "ensure-miss":
			return "", errors.New("ensure-module has gone from the cache")
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return "", errors.New("ssh ended before the session had started")
		}
	}
}

// listen binds by a relative name, as the whole path may be too long for a socket.
func (r *relay) listen() (os.FileInfo, error) {
	err := os.Chdir(filepath.Dir(r.Socket))
	if err != nil {
		return nil, err
	}
	r.listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: filepath.Base(r.Socket)})
	if err != nil {
		return nil, fmt.Errorf("in %s: %w", filepath.Dir(r.Socket), err)
	}
	r.listener.SetUnlinkOnClose(false) // by then the name may be a later relay's
	return os.Stat(r.Socket)
}

// closeWhenUnwanted stops taking requests. Those that are under way finish.
func (r *relay) closeWhenUnwanted(socket os.FileInfo) {
	defer r.listener.Close()
	for ticks := time.Tick(checkEvery); ; {
		select {
		case <-r.session.CloseChan():
			return
		case <-ticks:
		}
		now, err := os.Stat(r.Socket)
		idle := r.active.Load() == 0 && time.Since(*r.lastUse.Load()) > idleLimit
		if idle || err != nil || !os.SameFile(socket, now) || syscall.Kill(r.Owner, 0) != nil {
			return
		}
	}
}

func (r *relay) touch() { r.lastUse.Store(new(time.Now())) }

// carry serves one request. A client that does not get the ID has sent
// nothing, so it can start another session without repeating anything.
func (r *relay) carry(client *net.UnixConn) {
	defer client.Close()
	alone := r.active.Add(1) == 1
	defer r.active.Add(-1)
	if r.session.IsClosed() || alone && time.Since(*r.lastUse.Load()) > trustedFor && !r.answers() {
		_ = r.listener.Close()
		return
	}
	_, _ = io.WriteString(client, r.ID)
	request := bufio.NewReaderSize(struct{ io.Reader }{client}, 256<<10)
	if _, err := request.Peek(1); err != nil { // a stream that opens with its data costs the link no trip of its own
		return
	}
	stream, err := r.session.OpenStream()
	if err != nil {
		return
	}
	defer stream.Close()
	defer r.touch()
	go func() {
		_, _ = io.Copy(client, stream)
		_ = client.CloseWrite()
		_, _ = io.Copy(io.Discard, stream) // what a cancelled request had under way
		_ = stream.SetWriteDeadline(time.Now())
	}()
	_, _ = request.WriteTo(stream)
}

// answers finds a link that died in silence, as when the host was rebooted.
func (r *relay) answers() bool {
	answered := make(chan bool, 1)
	go func() {
		_, err := r.session.Ping()
		answered <- err == nil
	}()
	select {
	case ok := <-answered:
		return ok
	case <-time.After(time.Duration(max(r.Timeout, 1)) * time.Second):
		return false
	}
}
