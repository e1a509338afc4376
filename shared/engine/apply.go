package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/crash"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/plan"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// Apply implements Host. Faults of specs are joined, each a *ResourceError.
func (e *Engine) Apply(ctx context.Context, request Request) (Report, error) {
	switch {
	case request.Accept != nil:
		return e.accept(ctx, request)
	case request.Stored != "":
		return Report{}, e.runs.End(request.Stored)
	case request.newToken() != "" && request.Instance.Run != "" && !request.Check && !e.store.inMemory:
		if err := e.runs.Begin(ctx, request.Instance.Run); err != nil {
			return Report{}, e.store.unwritable(err)
		}
	}
	apply := e.applyAtOnce
	if slices.ContainsFunc(request.Specs, isAction) {
		apply = e.applyInOrder
	}
	report, err := apply(ctx, request)
	if err == nil && request.Prune {
		err = e.pruneActions(ctx, request, &report)
	}
	return report, err
}

func (e *Engine) applyAtOnce(ctx context.Context, request Request) (Report, error) {
	return e.applyFiles(ctx, request, func(host plan.Host, planBatch planner) (*plan.Plan, error) { return planBatch(host) }, nil)
}

// applyFiles plans through around, by which a sequence sees each plan. Listed are
// the claims that a prune keeps besides those of the specs.
func (e *Engine) applyFiles(ctx context.Context, request Request, around func(plan.Host, planner) (*plan.Plan, error), listed []plan.Named) (Report, error) {
	instance, err := openInstance(request.Instance)
	if err != nil {
		return Report{}, err
	}
	if instance != nil && len(request.Specs) != 1 {
		return Report{}, errors.New("a request with an instance must have one spec")
	}
	resources, faults := e.prepare(ctx, request)
	if faults != nil {
		return Report{}, joinFaults(request.Specs, faults)
	}
	options := plan.Options{Instance: instance, Tentative: request.Check && request.Tentative}
	if request.Revertible {
		options.Revertible = e.config.Manager
	}
	planBatch := func(host plan.Host) (*plan.Plan, error) {
		if request.Prune {
			p, faults := plan.Prune(ctx, host, resources, e.config.Manager, listed)
			return p, joinFaults(request.Specs, faults)
		}
		p, faults := plan.Apply(ctx, host, resources, options)
		if faults == nil && request.RecordOnly && len(p.Changes) > 0 {
			return nil, ErrDiffers
		}
		return p, joinFaults(request.Specs, faults)
	}
	return e.execute(ctx, request, func(host plan.Host) (*plan.Plan, error) { return around(host, planBatch) })
}

// Destroy implements Host.
func (e *Engine) Destroy(ctx context.Context, ending Instance, check bool) (Report, error) {
	instance, err := openInstance(&ending)
	if err != nil {
		return Report{}, err
	}
	if held := recordIn(ending.Receipt); held != nil {
		return e.destroyAction(ctx, *instance, held, check)
	}
	report, err := e.execute(ctx, Request{Check: check}, func(host plan.Host) (*plan.Plan, error) {
		return plan.Destroy(ctx, host, *instance)
	})
	if len(report.Resources) > 0 && len(instance.Entries) > 0 {
		report.Resources[0].Kind, report.Resources[0].Path = instance.Entries[0].Claims[0].Kind, instance.Entries[0].Path
	}
	return report, err
}

func joinFaults(specs kind.List, faults []plan.Fault) error {
	var errs []error
	for _, fault := range faults {
		if fault.Index >= len(specs) { // about a claim that no spec names
			errs = append(errs, fault.Err)
			continue
		}
		spec := specs[fault.Index]
		errs = append(errs, &ResourceError{Index: fault.Index, Kind: spec.Kind(), Path: spec.Base().Path, Err: fault.Err})
	}
	return errors.Join(errs...)
}

// execute plans an operation and, unless it is a check, writes it.
func (e *Engine) execute(ctx context.Context, request Request, makePlan planner) (report Report, err error) {
	defer crash.Recover(&err)
	op := &operation{Engine: e, request: request, planner: makePlan, lockDeadline: time.Now().Add(e.config.LockTimeout)}
	if request.Check {
		recorded, leave, err := e.look(ctx, e.store)
		if err != nil {
			return report, err
		}
		defer leave()
		_, report, err = op.plan(recorded)
		return report, err
	}
	e.operations.Add(1)
	const tries = 6
	for range tries {
		op.report = Report{}
		err = (&write{operation: op}).run(ctx)
		if !errors.Is(err, errAgain) {
			break
		}
	}
	op.report.Warnings = append(op.warnings, op.report.Warnings...)
	return op.report, err
}

// An operation is a request, and what its tries hand on to each other.
type operation struct {
	*Engine
	request Request
	planner planner

	// dirs are locked before planning. The first try has none, so a run that
	// changes nothing never waits for a directory.
	dirs                  []string
	keepsAncestors, swept bool
	lockDeadline          time.Time

	report   Report
	warnings []string
}

// A planner decides what an operation changes.
type planner func(plan.Host) (*plan.Plan, error)

func (o *operation) warn(warnings ...string) { o.warnings = append(o.warnings, warnings...) }

func (o *operation) plan(recorded *state.File) (*plan.Plan, Report, error) {
	p, err := o.planner(plan.Host{
		State: recorded, Plugins: o.config.Plugins, OriginalsDir: o.store.originalsDir(), Own: o.owns, Needed: o.needs, MayBeLost: o.runs.MayBeLost,
	})
	if err != nil {
		return nil, Report{}, err
	}
	report, err := newReport(o.request, p)
	return p, report, err
}
