package testlab

import (
	"net"
	"os"
	"os/exec"
	"strings"
	"time"
)

// loopbackPorts returns distinct ports that were free a moment ago.
func loopbackPorts(count int) ([]int, error) {
	var ports []int
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer func() { _ = listener.Close() }()
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports, nil
}

// startLogged starts a server whose output is added to a file that exists. The
// channel is closed when it has ended.
func (l *Lab) startLogged(server *exec.Cmd, logFile string) <-chan struct{} {
	l.T.Helper()
	log, err := os.OpenFile(logFile, os.O_WRONLY|os.O_APPEND, 0)
	must(l.T, err)
	defer log.Close()
	server.Stdout, server.Stderr = log, log
	must(l.T, server.Start())
	ended := make(chan struct{})
	go func() { _ = server.Wait(); close(ended) }()
	return ended
}

// awaitLog reports whether a server logs the text before it ends. It kills one
// that takes over a minute, and ends the test.
func (l *Lab) awaitLog(server *exec.Cmd, ended <-chan struct{}, logFile, text string) bool {
	l.T.Helper()
	for deadline := time.After(time.Minute); !strings.Contains(l.Read(logFile), text); {
		select {
		case <-ended:
			return false
		case <-deadline:
			_ = server.Process.Kill()
			l.T.Fatalf("the server has not logged %q after a minute:\n%s", text, l.Read(logFile))
		case <-time.After(10 * time.Millisecond):
		}
	}
	return true
}
