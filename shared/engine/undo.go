package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/action"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/history"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/plan"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// An Undo says which run to take back.
type Undo struct {
	// Run is the last one that changed something when empty.
	Run string `json:"run,omitempty"`
	// Partial takes back what it can. Otherwise one path that cannot be is an
	// error, and nothing changes.
	Partial bool `json:"partial,omitempty"`
	Mending
}

// ErrNoRun is wrapped when the history lacks the run that is to be undone.
var ErrNoRun = errors.New("the history has no run")

// Undo implements Historian.
func (e *Engine) Undo(ctx context.Context, undo Undo) (Report, error) {
	if err := e.checkMending(undo.Mending); err != nil {
		return Report{}, err
	}
	return e.execute(ctx, Request{Check: undo.Check, Diff: undo.Diff}, func(host plan.Host) (*plan.Plan, error) {
		past, log, err := e.readPast(undo.Mending)
		if err != nil {
			return nil, err
		}
		run, err := findRun(log, undo.Run)
		if err != nil {
			return nil, err
		}
		p, err := plan.Undo(ctx, host, run, past)
		if err != nil {
			return nil, err
		}
		if obstacles := obstaclesTo(run, log, p); obstacles != nil && !undo.Partial {
			return nil, fmt.Errorf("run %s cannot be taken back whole, so nothing was changed; %w:\n%w",
				run[0].Run, option.Advice("{set partial} to take back the rest"), obstacles)
		}
		p.Warnings = slices.Concat(log.Warnings(), p.Warnings, e.whatStays(run, p))
		return p, nil
	})
}

// findRun returns a run that has changed a path.
func findRun(log history.Log, id string) (history.Run, error) {
	runs := log.Runs()
	at := slices.IndexFunc(runs, func(run history.Run) bool { return run[0].Run == id })
	if id == "" {
		at = len(runs) - 1
	}
	switch {
	case at < 0 && id != "" && log.IsDamagedIn(id):
		return nil, fmt.Errorf("the record of run %s is damaged, so it cannot be taken back", id)
	case at < 0 && id != "":
		return nil, fmt.Errorf("%w %q; `ensure history` lists those that it has", ErrNoRun, id)
	case at < 0:
		return nil, fmt.Errorf("%w to undo", ErrNoRun)
	}
	run := runs[at]
	changesPath := func(r history.Record) bool { return slices.ContainsFunc(r.Changes, history.Change.OnDisk) }
	switch {
	case id == "" && log.MayMissAfter(run[0].Run):
		return nil, fmt.Errorf("the end of the history is missing or damaged, so %s may not be the last run; name it to take it back", run[0].Run)
	case !slices.ContainsFunc(run, changesPath):
		return nil, fmt.Errorf("run %s only %s, which cannot be taken back; `ensure history` lists the other runs", run[0].Run, strings.Join(actionsOf(run), " and "))
	}
	return run, nil
}

func actionsOf(run history.Run) (actions []string) {
	for _, record := range run {
		actions = append(actions, record.Actions...)
	}
	return slices.Compact(actions)
}

// obstaclesTo returns all that keeps a plan from undoing every path of a run, or nil.
func obstaclesTo(run history.Run, log history.Log, p *plan.Plan) (err error) {
	if log.IsDamagedIn(run[0].Run) {
		err = errors.New("a part of its record is damaged")
	}
	for _, o := range p.Outcomes {
		if o.Failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", o.RealPath, o.Failure))
		}
	}
	return err
}

// whatStays says what an undo of the run does not reach.
func (e *Engine) whatStays(run history.Run, p *plan.Plan) (warnings []string) {
	for _, done := range actionsOf(run) {
		warnings = append(warnings, "the run also "+done+", which cannot be taken back")
	}
	var rewritten []string
	for _, change := range p.Changes {
		if change.Rewritten() {
			rewritten = append(rewritten, change.Path)
		}
	}
	records, _ := e.actions.Load() // drift reports a fault of these
	for _, record := range records {
		if slices.ContainsFunc(record.Claims, func(c action.Claim) bool { return c.WatchedAmong(rewritten) != "" }) {
			warnings = append(warnings, record.Label()+" watches a file that this changes, and an undo restarts and runs nothing; `ensure drift` shows whether that is owed")
		}
	}
	first := run[0]
	return append(warnings, fmt.Sprintf("this takes back the files of run %s (%s, %s); whatever asked for that run will make the change again until it is corrected",
		first.Run, first.Command, first.Time.Format(time.RFC3339)))
}
