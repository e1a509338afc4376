package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/crash"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/plan"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// Apply implements Host. Faults of specs are joined, each a *ResourceError.
func (e *Engine) Apply(ctx context.Context, request Request) (report Report, err error) {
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
	if slices.ContainsFunc(request.Specs, isAction) {
		report, err = e.applyInOrder(ctx, request)
	} else {
		report, err = e.applyFiles(ctx, request, &earlierBatches{entries: map[string]*state.Entry{}})
	}
	if err == nil && request.Prune {
		err = e.pruneActions(ctx, request, &report)
	}
	return report, err
}

// earlierBatches are those of the same request. A check plans on top of the disk
// and the entries that they would leave, and a prune keeps the claims that they name.
type earlierBatches struct {
	disk    *view.View
	entries map[string]*state.Entry
	named   []plan.Named
}

// applyFiles applies specs that have paths as one batch, and adds it to the earlier ones.
func (e *Engine) applyFiles(ctx context.Context, request Request, earlier *earlierBatches) (Report, error) {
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
	var p *plan.Plan
	report, err := e.execute(ctx, request, func(host plan.Host) (*plan.Plan, error) {
		if request.Check {
			host.Disk, host.State = earlier.disk, host.State.With(earlier.entries)
		}
		if request.Prune {
			p, faults = plan.Prune(ctx, host, resources, e.config.Manager, earlier.named)
		} else {
			p, faults = plan.Apply(ctx, host, resources, options)
		}
		if faults == nil && request.RecordOnly && len(p.Changes) > 0 {
			return nil, ErrDiffers
		}
		return p, joinFaults(request.Specs, faults)
	})
	if err == nil {
		maps.Copy(earlier.entries, p.Entries)
		earlier.named = append(earlier.named, p.Named...)
	}
	return report, err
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
