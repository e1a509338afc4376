package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/action"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/systemd"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// An actor asks for the units of consecutive entries together.
type actor struct {
	// names are those of the entries' records.
	names []string
	// shown is emptied by every change, since one unit may start or stop another.
	shown map[string]systemd.Unit
}

func newActor(specs []kind.Spec) action.Actor {
	a := &actor{shown: map[string]systemd.Unit{}}
	for _, s := range specs {
		a.names = append(a.names, s.(*Service).recordName())
	}
	return a
}

// A job is the work on one unit.
type job struct {
	*action.Step
	manager systemd.Manager
	name    string
	// unit is as it stands or, in a check, would.
	unit   systemd.Unit
	sights map[string]action.Sight
}

func (a *actor) begin(ctx context.Context, step *action.Step) (*job, error) {
	j := &job{Step: step, sights: map[string]action.Sight{}}
	j.manager, j.name = locate(step.Record.Name)
	if !isUnitName(j.name) {
		return nil, fmt.Errorf("its record is damaged: %q is not the name of one unit", j.name)
	}
	if owner := step.Record.Notes[userNote]; owner != "" && owner != strconv.Itoa(os.Geteuid()) {
		return nil, fmt.Errorf("it is recorded for the manager of user %s; run this as that user", owner)
	}
	if _, shown := a.shown[step.Record.Name]; !shown {
		a.showAll(ctx, j.manager)
	}
	unit, shown := a.shown[step.Record.Name]
	// What was shown before the name was locked may predate another run's work.
	if !shown || !step.Check && unit.Change != step.Record.Notes[changeNote] {
		return j, j.refresh(ctx)
	}
	j.unit = unit
	return j, nil
}

// showAll leaves an error for the entry that it belongs to.
func (a *actor) showAll(ctx context.Context, manager systemd.Manager) {
	var names, units []string
	for _, name := range a.names {
		if its, unit := locate(name); its == manager {
			names, units = append(names, name), append(units, unit)
		}
	}
	if len(names) < 2 {
		return
	}
	shown, _ := manager.Show(ctx, units...)
	for i, unit := range shown {
		a.shown[names[i]] = unit
	}
}

func (j *job) refresh(ctx context.Context) error {
	units, err := j.manager.Show(ctx, j.name)
	if err == nil {
		j.unit = units[0]
	}
	return err
}

var errUnknown = errors.New("systemd knows no such unit")

func (a *actor) Apply(ctx context.Context, step *action.Step) error {
	if step.Unrecorded && step.Spec.(*Service).OnChange == reload {
		return option.Advice("only a record can tell that a reload was made, so {on_change=reload} rules out {record=false}")
	}
	j, err := a.begin(ctx, step)
	if err != nil {
		return err
	}
	if err := j.look(ctx); err != nil {
		return err
	}
	err = j.converge(ctx)
	switch {
	case step.Check && errors.Is(err, errUnknown):
		step.Done = []string{"depends on an earlier step"}
		step.Warnings = append(step.Warnings, fmt.Sprintf("%s: %v; this will fail unless an earlier step brings it", j.name, err))
		return nil
	case step.Check:
		a.shown[step.Record.Name] = j.unit
	case step.Effects != nil:
		clear(a.shown)
	}
	return err
}

func (a *actor) Restore(ctx context.Context, step *action.Step) error {
	j, err := a.begin(ctx, step)
	if err != nil {
		return err
	}
	// Until the end, the saved record keeps the claim that is being destroyed.
	restoring := *step
	restoring.Save = func() error { return nil }
	j.Step = &restoring
	err = j.converge(ctx)
	step.Outcome = restoring.Outcome
	if errors.Is(err, errUnknown) {
		return nil
	}
	return err
}

func (a *actor) Drift(ctx context.Context, step *action.Step) (reasons []string, err error) {
	j, err := a.begin(ctx, step)
	if err != nil {
		return nil, err
	}
	if err := j.look(ctx); err != nil {
		return nil, err
	}
	return j.drift(), nil
}

// Repair implements action.Repairer. The record gives only the unit's name, and
// chooses among the verbs of converge.
func (a *actor) Repair(ctx context.Context, step *action.Step) error {
	j, err := a.begin(ctx, step)
	if err != nil {
		return err
	}
	if err := j.look(ctx); err != nil {
		return err
	}
	switch {
	case j.drift() == nil && !j.hasUnreadFiles():
		return nil
	case !j.unit.Known() && j.hasUnreadFiles():
		step.Done = []string{"depends on its repaired file"}
		return nil
	}
	if err := j.converge(ctx); err != nil {
		return err
	}
	if step.Check {
		a.shown[step.Record.Name] = j.unit
	}
	if err := step.Save(); err != nil {
		return err
	}
	if reasons := j.drift(); reasons != nil {
		return fmt.Errorf("%s; no claim says what to do about that", strings.Join(reasons, "; "))
	}
	return nil
}

func (j *job) drift() (reasons []string) {
	if !j.unit.Known() {
		return []string{errUnknown.Error()}
	}
	add := func(applies bool, reason string) {
		if applies {
			reasons = append(reasons, reason)
		}
	}
	u, owed := j.unit, j.owed()
	add(u.Failed() && !j.refuses(running), "failed")
	add(j.wants(running) && !u.Running() && !u.Failed(), "stopped")
	add(j.refuses(running) && !u.Stopped(), "running")
	add(j.wants(enabled) && !j.isEnabled(), "disabled")
	add(j.refuses(enabled) && j.startsAtBoot(), "enabled")
	add(j.wants(masked) && !u.Masked(), "not masked")
	add(j.refuses(masked) && u.Masked(), "masked")
	add(u.Outdated, "its unit files have changed since the manager read them")
	add(owed != nil, "has not seen the change to "+strings.Join(owed, ", "))
	return reasons
}

func (j *job) wants(name string) bool   { return j.Claim.Wants[name] == "true" }
func (j *job) refuses(name string) bool { return j.Claim.Wants[name] == "false" }

func (j *job) isEnabled() bool { return j.unit.File == "enabled" }

func (j *job) startsAtBoot() bool {
	return slices.Contains([]string{"enabled", "enabled-runtime"}, j.unit.File)
}
