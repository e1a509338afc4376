package systemd

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A Unit is how a unit stands.
type Unit struct {
	// ID is its own name, where it was asked for by an alias.
	ID string
	// Load, Active, Sub and File are systemd's words for its states.
	Load, Active, Sub, File string
	CanReload               bool
	// Outdated says that its files have changed since the manager read them.
	Outdated bool
	// Invocation differs after every start, and Change after every reload too.
	Invocation, Change string
	Started, Changed   time.Time

	fragment, dropIns string
}

// Known reports whether the manager has a unit of this name.
func (u Unit) Known() bool { return u.Load != "not-found" }

// Masked reports whether the unit cannot be started.
func (u Unit) Masked() bool { return u.Load == "masked" }

// Running reports whether the unit has come up.
func (u Unit) Running() bool {
	return u.Active == "active" || u.Active == "reloading" || u.Active == "refreshing"
}

// Stopped reports whether the unit is down, and not on its way up.
func (u Unit) Stopped() bool { return u.Active == "inactive" || u.Active == "failed" }

// Failed includes a unit that waits to be tried again.
func (u Unit) Failed() bool { return u.Active == "failed" || strings.HasPrefix(u.Sub, "auto-restart") }

const properties = "--property=Id,LoadState,ActiveState,SubState,UnitFileState,CanReload,NeedDaemonReload,InvocationID,FragmentPath,DropInPaths," +
	"InactiveExitTimestamp,InactiveExitTimestampMonotonic,StateChangeTimestamp,StateChangeTimestampMonotonic"

// Show describes units, with three calls however many they are.
func (m Manager) Show(ctx context.Context, names ...string) ([]Unit, error) {
	text, err := m.output(ctx, []string{"show", properties}, names...)
	if err != nil {
		return nil, err
	}
	var units []Unit
	for block := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		units = append(units, parseUnit(block))
	}
	if len(units) != len(names) || units[0].Load == "" {
		return nil, fmt.Errorf("systemctl show did not describe %s", strings.Join(names, ", "))
	}
	m.refreshFileStates(ctx, units)
	m.findNewFiles(ctx, units)
	return units, nil
}

func parseUnit(block string) Unit {
	values := map[string]string{}
	for line := range strings.SplitSeq(block, "\n") {
		name, value, _ := strings.Cut(line, "=")
		values[name] = value
	}
	return Unit{
		ID: values["Id"], Load: values["LoadState"], Active: values["ActiveState"], Sub: values["SubState"], File: values["UnitFileState"],
		fragment: values["FragmentPath"], dropIns: values["DropInPaths"],
		CanReload: values["CanReload"] == "yes", Outdated: values["NeedDaemonReload"] == "yes",
		Invocation: values["InvocationID"] + "@" + values["InactiveExitTimestampMonotonic"], Change: values["StateChangeTimestampMonotonic"],
		Started: timestamp(values, "InactiveExitTimestamp"), Changed: timestamp(values, "StateChangeTimestamp"),
	}
}

// timestamp refines the whole second that systemctl prints by the monotonic
// clock, unless a suspend or a step of the clock has set the two apart.
func timestamp(values map[string]string, name string) time.Time {
	second, _ := time.Parse("Mon 2006-01-02 15:04:05 MST", values[name])
	microseconds, _ := strconv.ParseInt(values[name+"Monotonic"], 10, 64)
	now := time.Now()
	var uptime unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &uptime)
	exact := now.Round(0).Add(time.Duration(microseconds*1000 - uptime.Nano()))
	if exact.Unix() == second.Unix() {
		return exact
	}
	return second
}
