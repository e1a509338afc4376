package service

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/action"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// probation is how long a unit must stay up. systemd calls a simple service
// started before its program has read a line of its configuration.
const probation = 500 * time.Millisecond

// converge takes the steps that are needed, in the one order in which all can work.
func (j *job) converge(ctx context.Context) error {
	for _, step := range []func(context.Context) error{j.load, j.unmask, j.checkPossible, j.setEnabled, j.setRunning, j.mask} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	j.noteUnit()
	return nil
}

// do runs one verb of systemctl, once the record says what is meant. A check
// calls pretend instead.
func (j *job) do(ctx context.Context, verb, done string, pretend func(), units ...string) error {
	if err := j.Save(); err != nil {
		return err
	}
	j.Effects = append(j.Effects, strings.Fields(verb)[0])
	if j.Check {
		pretend()
	} else if err := errors.Join(j.manager.Run(ctx, verb, units...), j.refresh(ctx)); err != nil {
		return err
	}
	j.Done = append(j.Done, done)
	return nil
}

// load reloads the manager if it has not read the unit's files as they are.
func (j *job) load(ctx context.Context) error {
	if !j.unit.Known() && !j.Check {
		if err := errors.Join(j.manager.Run(ctx, "daemon-reload"), j.refresh(ctx)); err != nil {
			return err
		}
	}
	if !j.unit.Known() {
		return errUnknown
	}
	j.keepOrigin(masked, j.unit.Masked())
	j.keepOrigin(running, j.unit.Running())
	if !j.unit.Masked() {
		j.keepOrigin(enabled, j.isEnabled())
	}
	if !j.unit.Outdated && !j.hasUnreadFiles() {
		return nil
	}
	return j.do(ctx, "daemon-reload", "manager reloaded", func() { j.unit.Outdated = false })
}

// hasUnreadFiles is for a check, whose earlier entries have not reached the disk.
func (j *job) hasUnreadFiles() bool {
	return slices.ContainsFunc(j.Disk.Planned(), func(path string) bool {
		unit := filepath.Base(path)
		if filepath.Ext(path) == ".conf" {
			unit = strings.TrimSuffix(filepath.Base(filepath.Dir(path)), ".d")
		}
		return slices.Contains(j.unit.FileNames(), unit)
	})
}

// keepOrigin notes how the unit stood when an instance first had a wish about it.
func (j *job) keepOrigin(name string, value bool) {
	if j.Claim.Token != "" && j.Claim.Wants[name] != "" && j.Record.Origin[name] == "" {
		action.Set(&j.Record.Origin, name, strconv.FormatBool(value))
	}
}

func (j *job) unmask(ctx context.Context) error {
	if !j.refuses(masked) || !j.unit.Masked() {
		return nil
	}
	verb := "unmask"
	if j.unit.File == "masked-runtime" {
		verb += " --runtime"
	}
	err := j.do(ctx, verb, "unmasked", func() { j.unit.Load, j.unit.CanReload = "loaded", true }, j.name)
	if err == nil && j.unit.Masked() {
		return errors.New("it is still masked, by a file that systemctl unmask does not remove")
	}
	j.keepOrigin(enabled, j.isEnabled())
	return err
}

// checkPossible refuses what cannot work before anything is stopped for it.
func (j *job) checkPossible(context.Context) error {
	switch u := j.unit; {
	case j.Check && j.Tentative: // an earlier step may change the unit's files
		return nil
	case u.Masked() && (j.wants(enabled) || j.wants(running) && !u.Running() || j.owed() != nil):
		return fmt.Errorf("it is masked; %w", option.Advice("{set masked=false} to lift that"))
	case j.wants(enabled) && u.File == "static":
		return fmt.Errorf("it has no [Install] section, so it cannot be enabled; %w", option.Advice("leave out {enabled}"))
	case u.Load == "loaded" && !u.CanReload && j.effectOf(j.watched()) == reload && !j.hasUnreadFiles():
		return fmt.Errorf("it has no way to reload; %w", option.Advice("{set on_change=restart}"))
	}
	return nil
}

func (j *job) setEnabled(ctx context.Context) (err error) {
	if j.wants(enabled) && !j.isEnabled() {
		err = j.do(ctx, "enable", "enabled", func() { j.unit.File = "enabled" }, j.unit.ID)
	}
	for _, way := range [][2]string{{"enabled", "disable"}, {"enabled-runtime", "disable --runtime"}} {
		if err == nil && j.refuses(enabled) && j.unit.File == way[0] {
			j.name = j.unit.ID // an alias goes with the links
			err = j.do(ctx, way[1], "disabled", func() { j.unit.File = "disabled" }, j.name)
		}
	}
	if err == nil && (j.wants(enabled) && !j.isEnabled() || j.refuses(enabled) && j.startsAtBoot()) {
		j.Done = j.Done[:len(j.Done)-1]
		return fmt.Errorf("systemctl had no effect, and calls the unit %s", j.unit.File)
	}
	return err
}

func (j *job) setRunning(ctx context.Context) error {
	owed := j.owed()
	switch {
	case j.refuses(running) && !j.unit.Stopped():
		return j.do(ctx, "stop", "stopped", func() { j.unit.Active = "inactive" }, j.name)
	case j.wants(running) && j.unit.Stopped():
		return j.bringUp(ctx, "start", "started", owed)
	case !j.unit.Running() && (j.wants(running) || owed != nil):
		// One that is on its way up may have read its files already.
		if j.watched() == nil && !j.unit.Failed() {
			return j.bringUp(ctx, "start", "started", owed)
		}
		return j.bringUp(ctx, restart, "restarted", owed)
	case owed != nil:
		verb := j.effectOf(owed)
		return j.bringUp(ctx, verb, verb+"ed for "+strings.Join(owed, " and "), owed)
	case j.unit.Running():
		j.settle(j.watched())
	}
	return nil
}

// bringUp starts, restarts or reloads the unit, and sees that it stays up.
func (j *job) bringUp(ctx context.Context, verb, done string, owed []string) error {
	j.owe(owed)
	settled := j.settledBy(ctx, verb)
	if j.unit.Active == "failed" && !j.Check { // or its earlier failures could forbid the start
		_ = j.manager.Run(ctx, "reset-failed", j.name)
	}
	before := j.Done
	err := j.do(ctx, verb, done, func() { j.unit.Active, j.unit.Sub = "active", "" }, j.name)
	if err == nil && !j.Check {
		err = j.staysUp(ctx)
	}
	if err != nil {
		j.Done = before
		return fmt.Errorf("%w\n%s", err, j.manager.Status(ctx, j.name))
	}
	j.settle(settled)
	j.noteUnit()
	return j.Save()
}

func (j *job) staysUp(ctx context.Context) error {
	invocation := j.unit.Invocation
	if j.unit.Running() {
		select {
		case <-ctx.Done():
		case <-time.After(probation):
		}
		if err := j.refresh(ctx); err != nil {
			return err
		}
	}
	if !j.unit.Running() || j.unit.Invocation != invocation {
		return errors.New("the unit did not stay up")
	}
	return nil
}

func (j *job) mask(ctx context.Context) error {
	if !j.wants(masked) || j.unit.Masked() && j.unit.File != "masked-runtime" {
		return nil
	}
	err := j.do(ctx, "mask", "masked", func() { j.unit.Load, j.unit.File = "masked", "masked" }, j.unit.ID)
	if err == nil && !j.unit.Masked() {
		return errors.New("systemctl mask had no effect, since a unit file comes before the mask")
	}
	return err
}
