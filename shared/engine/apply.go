package engine

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/plan"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/queue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// Apply implements Host. Faults of specs are joined, each a *ResourceError.
func (e *Engine) Apply(ctx context.Context, request Request) (Report, error) {
	instance, err := openInstance(request.Instance)
	if err != nil {
		return Report{}, err
	}
	if instance != nil && len(request.Specs) != 1 {
		return Report{}, errors.New("a request with an instance must have one spec")
	}
	resources, dirs, faults := e.prepare(ctx, request)
	if faults != nil {
		return Report{}, joinFaults(request.Specs, faults)
	}
	return e.execute(ctx, request, dirs, func(host plan.Host) (*plan.Plan, error) {
		p, faults := plan.Apply(host, resources, instance, request.Check && request.Tentative)
		if faults == nil && request.RecordOnly && len(p.Changes) > 0 {
			return nil, ErrDiffers
		}
		return p, joinFaults(request.Specs, faults)
	})
}

// Destroy implements Host.
func (e *Engine) Destroy(ctx context.Context, ending Instance, check bool) (Report, error) {
	instance, err := openInstance(&ending)
	if err != nil {
		return Report{}, err
	}
	var dirs []string
	for _, entry := range instance.Entries {
		dirs = append(dirs, filepath.Dir(entry.Path))
	}
	report, err := e.execute(ctx, Request{Check: check}, dirs, func(host plan.Host) (*plan.Plan, error) {
		return plan.Destroy(host, *instance)
	})
	if len(report.Resources) > 0 && len(instance.Entries) > 0 {
		report.Resources[0].Kind, report.Resources[0].Path = instance.Entries[0].Claims[0].Kind, instance.Entries[0].Path
	}
	return report, err
}

// dirToLock returns the directory whose lock covers a change of node.
func dirToLock(node *view.Node, removing bool) string {
	if node.Before.Type == fsys.Dir && !removing {
		return node.Path
	}
	return filepath.Dir(node.Path)
}

func joinFaults(specs kind.List, faults []plan.Fault) error {
	var errs []error
	for _, fault := range faults {
		spec := specs[fault.Index]
		errs = append(errs, &ResourceError{Index: fault.Index, Kind: spec.Kind(), Path: spec.Base().Path, Err: fault.Err})
	}
	return errors.Join(errs...)
}

// execute is the one path of every change: lock, observe and plan, then, unless
// it is a check, write and record.
func (e *Engine) execute(ctx context.Context, request Request, dirs []string, makePlan func(plan.Host) (*plan.Plan, error)) (Report, error) {
	var p *plan.Plan
	var report Report
	observe := func() (err error) {
		host := plan.Host{State: e.store.file, Judge: claim.NewJudge(ctx, e.config.Plugins), OriginalsDir: e.store.originalsDir(), Own: e.owns, Needed: e.needs}
		if p, err = makePlan(host); err == nil {
			report, err = newReport(request, p)
		}
		return err
	}
	if request.Check {
		err := e.look(ctx, dirs, observe)
		return report, err
	}

	op := &operation{ctx: ctx, dirs: dirs}
	op.run = func(turn *queue.Turn) error {
		if err := observe(); err != nil {
			return err
		}
		if missing := uncovered(turn, p.Changes); missing != nil {
			op.dirs = append(op.dirs, missing...)
			return errWiderTurn
		}
		err := e.carryOut(ctx, p, turn, request.Progress)
		report.complete(p)
		return err
	}
	err := e.write(op)
	report.Warnings = append(op.warnings, report.Warnings...)
	return report, err
}

func uncovered(turn *queue.Turn, changes []*commit.Change) (dirs []string) {
	for _, change := range changes {
		if dir := dirToLock(change.Node, !change.After.Exists()); !turn.Covers(dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// carryOut writes, and records all but what could not be written.
func (e *Engine) carryOut(ctx context.Context, p *plan.Plan, turn *queue.Turn, progress func(done, total int)) error {
	if len(p.Changes) > 0 {
		if err := e.store.prepare(len(p.Entries), p.Originals); err != nil {
			return err
		}
	}
	for path := range p.Entries {
		if turn.Covers(filepath.Dir(path)) {
			if warning := commit.Sweep(path); warning != "" {
				p.Warnings = append(p.Warnings, warning)
			}
		}
	}
	err := commit.Run(ctx, p.Changes, progress)
	anyDone := err == nil
	for _, change := range p.Changes {
		if anyDone = anyDone || change.Done; !change.Done {
			delete(p.Entries, change.Path)
		}
	}
	if anyDone {
		e.store.update(p.Entries)
	}
	return err
}
