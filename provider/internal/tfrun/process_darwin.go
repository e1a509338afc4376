package tfrun

import (
	"encoding/binary"
	"errors"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

func describeProcess(pid int) (Run, error) {
	info, errInfo := unix.SysctlKinfoProc("kern.proc.pid", pid)
	// This holds the count of arguments, the program's path, padding, the arguments and the environment.
	raw, errArgs := unix.SysctlRaw("kern.procargs2", pid)
	if err := errors.Join(errInfo, errArgs); err != nil || len(raw) < 4 {
		return Run{}, err
	}
	_, rest, _ := strings.Cut(string(raw[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	count, started := int(binary.NativeEndian.Uint32(raw)), time.Unix(info.Proc.P_starttime.Unix())
	return Run{args: words[:min(len(words), count)], Started: started, startID: started.UnixMicro()}, nil
}
