package tfrun

import (
	"encoding/binary"
	"errors"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

func describeProcess(pid int) (args []string, started time.Time, err error) {
	info, errInfo := unix.SysctlKinfoProc("kern.proc.pid", pid)
	// This holds the count of arguments, the program's path, padding, the arguments and the environment.
	raw, errArgs := unix.SysctlRaw("kern.procargs2", pid)
	if err := errors.Join(errInfo, errArgs); err != nil || len(raw) < 4 {
		return nil, started, err
	}
	_, rest, _ := strings.Cut(string(raw[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return words[:min(len(words), int(binary.NativeEndian.Uint32(raw)))], time.Unix(info.Proc.P_starttime.Unix()), nil
}
