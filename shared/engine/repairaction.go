package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/action"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
)

// ownActions refuses records by which another user could steer this one.
func (e *Engine) ownActions() ([]*action.Record, error) {
	if info, _ := fsys.Lstat(e.actions.Path()); info.Type != fsys.Missing && info.UID != os.Geteuid() {
		return nil, fmt.Errorf("%s belongs to user %d, and only that user can repair from it", e.actions.Path(), info.UID)
	}
	return e.actions.Load()
}

// repairRecord adds a result if a service or a command has drifted. Its error is
// one that ends the whole repair.
func (r *repairRun) repairRecord(ctx context.Context, record *action.Record) error {
	if r.selectedClaims(record) == nil {
		return nil
	}
	actor, err := actorOf(record)
	if err != nil {
		r.report.Resources = append(r.report.Resources, Result{Kind: record.Kind, Path: record.Label(), Failure: err.Error()})
		return nil //nolint:nilerr // the others can still be repaired
	}
	_, canRepair := actor.(action.Repairer)
	step, err := r.beginStep(ctx, record, nil, r.Check || !canRepair)
	if err != nil {
		return err
	}
	defer action.Unlock(step.Lock)
	if r.Check {
		step.Disk = r.disk
	}
	failure := r.repairClaims(ctx, actor, step)
	r.logStep(ctx, step)
	r.report.Warnings = append(r.report.Warnings, step.Warnings...)

	result := Result{Kind: record.Kind, Path: record.Label()}
	describeStep(step, &result, r.Diff)
	if failure != nil {
		result.Failure = failure.Error()
		r.report.Advice = append(r.report.Advice, adviceIn(failure)...)
	}
	if result.Changed || failure != nil {
		r.report.Resources = append(r.report.Resources, result)
	}
	return context.Cause(ctx)
}

func (r *repairRun) selectedClaims(record *action.Record) (claims []action.Claim) {
	for _, c := range record.Claims {
		if _, selected := selects(r.query, record, c); selected {
			claims = append(claims, c)
		}
	}
	return claims
}

func (r *repairRun) repairClaims(ctx context.Context, actor action.Actor, step *action.Step) (err error) {
	// A unit reads all its files, whichever claim has it started.
	var obstacle error
	for _, c := range step.Record.Claims {
		if path := c.WatchedAmong(r.leftPaths); path != "" {
			obstacle = fmt.Errorf("it watches %s, which was not repaired", path)
		}
	}
	repairer, canRepair := actor.(action.Repairer)
	if !canRepair {
		obstacle = errors.New("apply its configuration again")
	}
	for _, c := range r.selectedClaims(step.Record) {
		step.Claim = c
		if obstacle != nil {
			err = failIfDrifted(ctx, actor, step, obstacle)
		} else {
			err = repairer.Repair(ctx, step)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func failIfDrifted(ctx context.Context, actor action.Actor, step *action.Step, obstacle error) error {
	reasons, err := actor.Drift(ctx, step)
	if err != nil || reasons == nil {
		return err
	}
	return fmt.Errorf("%s; %w", strings.Join(reasons, "; "), obstacle)
}
