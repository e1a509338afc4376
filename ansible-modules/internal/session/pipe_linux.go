package session

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// widen gives a pipe more room, so that ssh does not stall while the other end waits for a processor.
// The kernel may refuse, which only costs speed.
func widen(pipe any) {
	file, ok := pipe.(syscall.Conn)
	if !ok {
		return
	}
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 512<<10) })
	}
}
