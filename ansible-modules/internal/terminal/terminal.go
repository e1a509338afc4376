// Package terminal gives a process a pseudo-terminal, as sshd does.
package terminal

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// A Terminal is the controlling end of a pseudo-terminal. Closing it hangs up.
type Terminal struct {
	*os.File
	fd     int
	copied chan struct{}
	output io.Writer
}

// Open returns a terminal whose output is copied to output, and the device to
// hand to the process. It hangs up if output says that it has been cancelled.
func Open(output io.Writer) (*Terminal, *os.File, error) {
	master, device, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	defer master.Close()
	// Only a read of a non-blocking file can be interrupted.
	fd, err := unix.FcntlInt(master.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.SetNonblock(fd, true)
	}
	if err != nil {
		return nil, nil, errors.Join(err, device.Close())
	}
	t := &Terminal{os.NewFile(uintptr(fd), master.Name()), fd, make(chan struct{}), output}
	go func() {
		defer close(t.copied)
		if _, err := io.Copy(output, t.File); errors.Is(err, context.Canceled) {
			_ = t.Close()
		}
	}()
	return t, device, nil
}

// Finish copies what an ended process has left unread, and hangs up. It does
// not wait for background jobs that still hold the device.
func (t *Terminal) Finish() {
	defer t.Close()
	closed := t.SetReadDeadline(time.Now()) != nil
	<-t.copied
	if closed {
		return
	}
	buffer := make([]byte, 4096)
	for range 64 { // more than a terminal holds, yet an end to a job that never stops printing
		n, _ := unix.Read(t.fd, buffer)
		if n <= 0 {
			return
		}
		_, _ = t.output.Write(buffer[:n])
	}
}
