package tfrun

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

func describeProcess(pid int) (Run, error) {
	const (
		tick = 10 * time.Millisecond
		// startField is the place of starttime among the fields that follow the program's name.
		startField = 19
	)
	line, errLine := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	stat, errStat := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	var uptime unix.Timespec
	errClock := unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime)
	booted := time.Now().Add(-time.Duration(uptime.Nano()))
	if err := errors.Join(errLine, errStat, errClock); err != nil {
		return Run{}, err
	}
	fields := strings.Fields(string(stat[strings.LastIndex(string(stat), ")")+1:]))
	if len(fields) <= startField {
		return Run{}, errors.New("the process's status has no start time")
	}
	ticks, err := strconv.ParseInt(fields[startField], 10, 64)
	bootID, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return Run{
		args: strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00"), startID: ticks, bootID: strings.TrimSpace(string(bootID)),
		// This is rounded up, so that nothing done before the start seems to follow it.
		Started: booted.Add(time.Duration(ticks+1) * tick),
	}, err
}
