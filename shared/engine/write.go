package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/crash"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/history"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/intent"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/plan"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/queue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A write is one try at an operation that may change the host.
type write struct {
	*operation
	// The locks: the directories, and the state file, whose lock is its log's.
	turn queue.Turn
	log  *intent.Log

	// state is the state file, and what an interrupted run did. While that run
	// is not cleared up after, unrecovered says why, and nothing may be written.
	state       *state.File
	unrecovered error

	plan    *plan.Plan
	batch   commit.Batch
	updates []intent.Update
	next    records

	// journal is nil until the history has been begun.
	journal    *history.Writer
	historyErr error

	// begun is set once there may be something to put back, and final once
	// nothing may be. An unlogged removal is recorded afterwards, if it can be.
	begun, final, unlogged bool
}

// errAgain ends a try that has changed nothing, and whose plan may be out of date.
var errAgain = errors.New("the paths kept changing while they were being locked")

// run is the one path of every change. If a step fails, finish puts back all
// that the earlier ones did. If the process dies, the next run records what
// had been done.
func (w *write) run(ctx context.Context) (err error) {
	defer w.unlock()
	defer w.endHistory(&err)
	defer w.finish(&err)
	defer crash.Recover(&err)

	if err := w.lock(ctx); err != nil {
		return err
	}
	if err := w.recover(ctx); err != nil {
		return err
	}
	if err := w.makePlan(); err != nil {
		return err
	}
	if err := w.lockDirs(); err != nil || w.isNoOp() {
		return err
	}
	if err := w.stage(ctx); err != nil {
		return err
	}
	if err := w.writeIntent(ctx); err != nil {
		return err
	}
	w.beginHistory()
	if err := w.batch.Publish(); err != nil {
		return err
	}
	return w.record(ctx)
}

func (w *write) makePlan() (err error) {
	w.plan, w.report, err = w.operation.plan(w.state)
	if err == nil {
		w.batch, w.updates = w.plan.Changes, intent.Updates(w.state, w.plan.Entries)
	}
	return err
}

func (w *write) isNoOp() bool { return len(w.batch) == 0 && len(w.updates) == 0 }

// stage writes the new versions out of sight, once the log knows their names.
func (w *write) stage(ctx context.Context) error {
	steps, err := w.batch.Prepare()
	if err != nil {
		return err
	}
	w.begun = true
	if w.logs() {
		if err := w.tolerate(w.log.Begin(steps)); err != nil {
			return err
		}
	}
	slow := isSlow(w.batch) && !w.keepsAncestors
	if slow {
		w.turn.ReleaseAncestors()
	}
	if err := w.batch.Stage(ctx, w.request.Progress); err != nil {
		return err
	}
	if slow && (w.turn.Try(nil) != nil || w.store.isStale()) {
		w.keepsAncestors = true
		return errAgain
	}
	return nil
}

// writeIntent makes durable all that is needed to record the changes or to put
// them back. The next state file is written whole, so it is known to fit.
func (w *write) writeIntent(ctx context.Context) (err error) {
	w.next, err = w.store.stage(ctx, w.plan.Entries, w.plan.Originals)
	if err == nil && w.logs() {
		err = w.log.Commit(intent.Staged{Updates: w.updates, NewToken: w.request.newToken()})
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := w.tolerate(err); err != nil {
		return err
	}
	return w.batch.Verify()
}

func (w *write) logs() bool { return len(w.batch) > 0 && !w.store.inMemory && !w.unlogged }

// tolerate explains an error in writing our own files. It does not stop a run
// that only removes, if the disk is full, since that is how room is made, or if
// no more would be recorded than that something is absent.
func (w *write) tolerate(err error) error {
	if err == nil {
		return nil
	}
	onlyRemoves := !slices.ContainsFunc(w.batch, func(c *commit.Change) bool { return c.After.Exists() })
	onlyAbsences := !slices.ContainsFunc(w.updates, intent.Update.ChangesPresent)
	isPlain := len(w.request.Specs) > 0 && w.request.Instance == nil
	if onlyRemoves && (isPlain && onlyAbsences || fsys.IsFull(err) && (isPlain || len(w.batch) > 0)) {
		w.unlogged = true
		return nil
	}
	return w.store.unwritable(err)
}

func (w *write) record(ctx context.Context) (err error) {
	if w.unlogged {
		return w.recordAfterRemoving(ctx)
	}
	if err := w.store.commit(w.next); err != nil {
		return w.store.unwritable(err)
	}
	w.final = true
	return nil
}

func (w *write) recordAfterRemoving(ctx context.Context) error {
	w.final = true
	if err := w.batch.Settle(); err != nil {
		return err
	}
	// What little room there is goes to the state file first.
	present := map[string]*state.Entry{}
	for path, entry := range w.plan.Entries {
		present[path], _ = intent.Split(entry)
	}
	ctx = context.WithoutCancel(ctx)
	err := w.store.save(ctx, present)
	if err == nil {
		err = w.store.save(ctx, w.plan.Entries)
	}
	if err != nil {
		w.warn(fmt.Sprintf("this is not fully recorded until it is run again: %v", err))
	}
	return nil
}

// finish leaves the write done or undone, with no hidden file. The log stays
// only if something could not be put back, so that the next run records it.
func (w *write) finish(err *error) {
	if w.plan != nil {
		defer w.report.complete(w.plan, err)
	}
	if !w.begun {
		return
	}
	var putBackErr error
	if !w.final {
		putBackErr = w.batch.PutBack()
	}
	settleErr := w.batch.Settle()
	if settleErr != nil && w.final {
		settleErr = fmt.Errorf("the changes were recorded, but clearing up after them failed: %w", settleErr)
	}
	if putBackErr == nil && !w.store.inMemory {
		w.store.tidy()
		settleErr = errors.Join(settleErr, w.log.Clear())
	}
	if putBackErr != nil || settleErr != nil {
		*err = errors.Join(*err, putBackErr, settleErr)
	}
}
