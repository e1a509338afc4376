package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// recover loads the state file, and records in it what an interrupted run did.
// Where it cannot, the plan still sees that run's claims.
func (w *write) recover(ctx context.Context) (err error) {
	left, own, err := w.log.Read()
	if err != nil {
		return err
	}
	if left != nil {
		w.dirs = slices.Concat(w.dirs, left.Dirs(), w.store.dirs())
		w.unrecovered = w.turn.Try(w.dirs)
	}
	w.state, err = w.store.load()
	if err != nil || left == nil {
		return err
	}
	unmade := commit.Unmade(left.Steps)
	if own && w.unrecovered == nil {
		var warnings []string
		unmade, warnings = commit.Recover(left.Steps, left.Staged != nil)
		w.warn(warnings...)
	}
	entries := left.Entries(w.state, unmade)
	w.state = w.state.With(entries)
	if w.unrecovered != nil {
		return nil
	}
	err = w.store.restoreOriginals()
	if err == nil {
		err = w.store.save(ctx, entries)
	}
	if err != nil {
		w.unrecovered = w.store.unwritable(err)
		return nil
	}
	w.state = w.store.all
	if left.Staged != nil {
		w.amendHistory(unmade)
	}
	if len(entries) > 0 {
		w.warn(fmt.Sprintf("an earlier run was interrupted after %d of its %d changes, which are now recorded", len(left.Steps)-len(unmade), len(left.Steps)))
	}
	w.store.tidy()
	return w.log.Clear()
}

// look is the start of an operation that writes nothing. It returns the state as
// the next write will find it, and keeps this state file's writers out until
// leave is called.
func (e *Engine) look(ctx context.Context, s *store) (file *state.File, leave func(), err error) {
	log, err := e.enter(ctx, false)
	if err != nil {
		return nil, nil, err
	}
	left, _, err := log.Read()
	if err == nil {
		file, err = s.load()
	}
	if err != nil {
		e.leave(log)
		return nil, nil, err
	}
	if left != nil {
		file = file.With(left.Entries(file, commit.Unmade(left.Steps)))
	}
	return file, func() { e.leave(log) }, nil
}
