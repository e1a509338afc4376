package remote_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
)

// A relay is a loopback port of the test's own. It refuses connections until
// it is opened, and then leads to the rig's sshd.
type relay struct {
	rig    *rig
	socket *os.File
	// sent counts the bytes that went towards the server.
	sent atomic.Int64

	mu    sync.Mutex
	links []net.Conn
}

// relay points the target at a new relay.
func (r *rig) relay() *relay {
	r.T.Helper()
	fd, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	r.must(err)
	syscall.CloseOnExec(fd)
	relay := &relay{rig: r, socket: os.NewFile(uintptr(fd), "relay")}
	r.T.Cleanup(func() { _ = relay.socket.Close() })
	r.must(syscall.Bind(fd, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	address, err := syscall.Getsockname(fd)
	r.must(err)
	r.target.Port, r.target.HostKey = remote.Port(address.(*syscall.SockaddrInet4).Port), r.Read(r.sshd.KnownHosts)
	return relay
}

func (y *relay) open() *relay {
	r := y.rig
	r.must(syscall.Listen(int(y.socket.Fd()), 16))
	listener, err := net.FileListener(y.socket)
	r.must(err)
	r.must(syscall.SetNonblock(int(y.socket.Fd()), true))
	r.T.Cleanup(func() { _ = listener.Close(); y.cut() })
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", r.sshd.Port))
			if err != nil {
				_ = near.Close()
				continue
			}
			y.mu.Lock()
			y.links = append(y.links, near, far)
			y.mu.Unlock()
			go func() { _, _ = io.Copy(far, io.TeeReader(near, y)); _ = far.Close() }()
			go func() { _, _ = io.Copy(near, far); _ = near.Close() }()
		}
	}()
	return y
}

func (y *relay) Write(p []byte) (int, error) {
	y.sent.Add(int64(len(p)))
	return len(p), nil
}

// cut drops the connections so far.
func (y *relay) cut() {
	y.mu.Lock()
	defer y.mu.Unlock()
	for _, link := range y.links {
		_ = link.Close()
	}
}
