package manifest

import (
	"context"
	"errors"
)

// Plan reports what Apply would do, and writes nothing.
func (c *Cluster) Plan(ctx context.Context, set Set) (Report, error) {
	return c.planSet(ctx, Request{Set: set})
}

func (c *Cluster) planSet(ctx context.Context, request Request) (Report, error) {
	ctx, r, err := c.start(ctx, request.Set, true)
	if err != nil {
		return Report{}, err
	}
	r.lenient, r.othersMayGo = request.Tentative, request.OthersMayGo
	if err := r.plan(ctx); err != nil {
		return r.report(), err
	}
	for _, s := range r.steps {
		s.done = s.err == nil
	}
	r.collectResults()
	if err := errors.Join(stepErrors(r.steps), r.checkRecordable(ctx)); err != nil {
		return r.report(), err
	}
	err = r.prune(ctx)
	return r.report(), err
}

// Apply makes the cluster hold the set's objects and, once that has succeeded,
// deletes the members that have left it. Objects are recorded before they are
// written, so that whatever stops a run, the next one finishes its work.
func (c *Cluster) Apply(ctx context.Context, set Set) (Report, error) {
	ctx, r, err := c.start(ctx, set, false)
	if err != nil {
		return Report{}, err
	}
	if err := r.plan(ctx); err != nil {
		return r.report(), err
	}
	if err := r.checkRecordable(ctx); err != nil {
		return r.report(), err
	}
	if err := r.recordIntent(ctx); err != nil {
		r.collectResults()
		return r.report(), err
	}

	r.writeStages(ctx)
	if set.Wait && stepErrors(r.steps) == nil {
		r.await(ctx, r.steps)
	}
	r.collectResults()
	err = stepErrors(r.steps)
	if err == nil {
		err = r.prune(ctx)
	}
	err = errors.Join(err, r.recordOutcome(ctx))
	return r.report(), err
}

func (r *run) collectResults() {
	for _, s := range stepsWhere(r.steps, func(s *step) bool { return s.done }) {
		result := Result{ID: s.id, Action: s.action, Drifted: s.drifted, Fields: describeChanges(s.id, s.changes, r.set.ShowValues)}
		if s.live != nil && !r.owns(s.live) {
			result.TakenFrom = new(setOf(s.live))
		}
		if s.recreation != nil {
			result.Recreated, result.TakesAlong = true, countKinds(s.recreation.along)
		}
		if s.recreation != nil && s.recreation.orphan {
			result.Note = "its volume claims and other dependents stay"
		}
		r.results = append(r.results, result)
	}
}
