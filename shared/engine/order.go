package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/crash"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/action"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/kinds"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/plan"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// isAction reports whether a spec is of a kind that has no path.
func isAction(spec kind.Spec) bool {
	_, custom := spec.(*kind.Custom)
	k := kinds.Find(spec.Kind())
	return !custom && k != nil && k.Actor != nil
}

// A sequence is a request that has actions. It is applied in runs: of files, which
// are written together, or of actions of one kind, which share an actor.
type sequence struct {
	*Engine
	request Request
	report  Report
	// applied counts the entries that have taken effect.
	applied int

	earlierBatches
	// previewed holds the records that a check has changed, by label.
	previewed map[string]*action.Record
}

func (e *Engine) applyInOrder(ctx context.Context, request Request) (report Report, err error) {
	defer crash.Recover(&err)
	if err := checkSequence(request); err != nil {
		return Report{}, err
	}
	s := &sequence{Engine: e, request: request, previewed: map[string]*action.Record{}}
	s.disk, s.entries = view.New(), map[string]*state.Entry{}
	for _, spec := range request.Specs {
		s.report.Resources = append(s.report.Resources, Result{Kind: spec.Kind(), Path: spec.Base().Path})
	}
	for s.applied < len(request.Specs) && err == nil {
		if run := nextRun(request.Specs[s.applied:]); isAction(run[0]) {
			err = s.applyActions(ctx, run)
		} else {
			err = s.applyFiles(ctx, run)
		}
	}
	if err != nil && !request.Check && len(request.Specs) > 1 {
		err = errors.Join(append(option.Split(err), s.whatIsLeft())...)
	}
	if err == nil && request.Prune {
		err = s.prune(ctx)
	}
	return s.report, err
}

// checkSequence finds every fault that shows without looking at the host.
func checkSequence(request Request) error {
	if _, err := openInstance(request.Instance); err != nil {
		return err
	}
	if request.RecordOnly || request.Instance != nil && len(request.Specs) != 1 {
		return errors.New("a request with an instance must have one spec, and one that only records must have only kinds with paths")
	}
	var faults []plan.Fault
	for i, spec := range request.Specs {
		if err := kind.Validate(spec); err != nil {
			faults = append(faults, plan.Fault{Index: i, Err: err})
		}
	}
	return joinFaults(request.Specs, faults)
}

func nextRun(specs kind.List) kind.List {
	end := slices.IndexFunc(specs, func(spec kind.Spec) bool {
		return (isAction(spec) || isAction(specs[0])) && spec.Kind() != specs[0].Kind()
	})
	if end < 0 {
		return specs
	}
	return specs[:end]
}

func (s *sequence) whatIsLeft() error {
	total := len(s.request.Specs)
	if s.applied == 0 {
		return fmt.Errorf("none of the %d entries was completed", total)
	}
	return fmt.Errorf("the run stopped after entry %d of %d: what was done up to there stays, and no later entry was completed", s.applied, total)
}

func (s *sequence) applyFiles(ctx context.Context, run kind.List) error {
	request := s.request
	request.Specs, request.Prune, request.Revertible = run, false, request.Revertible || request.Prune
	report, err := s.Engine.applyFiles(ctx, request, &s.earlierBatches)
	s.disk.Advance()
	copy(s.report.Resources[s.applied:], report.Resources)
	s.passOn(report)
	for _, one := range option.Split(err) {
		if fault, ok := errors.AsType[*ResourceError](one); ok {
			fault.Index += s.applied
		}
	}
	if err == nil {
		s.applied += len(run)
	}
	return err
}

func (s *sequence) passOn(batch Report) {
	s.report.Warnings, s.report.Advice = append(s.report.Warnings, batch.Warnings...), append(s.report.Advice, batch.Advice...)
}

// prune comes last, when all that the request names is known.
func (s *sequence) prune(ctx context.Context) error {
	request := s.request
	request.Specs = nil
	report, err := s.Engine.applyFiles(ctx, request, &s.earlierBatches)
	s.report.Resources = append(s.report.Resources, report.Resources...)
	s.passOn(report)
	return err
}

func (s *sequence) applyActions(ctx context.Context, run kind.List) error {
	actor := kinds.Find(run[0].Kind()).Actor(run)
	for _, spec := range run {
		result := &s.report.Resources[s.applied]
		if err := s.applyAction(ctx, actor, spec, result); err != nil {
			return &ResourceError{Index: s.applied, Kind: result.Kind, Path: result.Path, Err: err}
		}
		// Nobody knows what an action that was only previewed would have made.
		s.request.Tentative = s.request.Tentative || s.request.Check && result.Changed
		s.applied++
	}
	return nil
}
