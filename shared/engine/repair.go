package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/history"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/plan"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A Repair says which drift to mend. Its zero value means all.
type Repair struct {
	// Managers and Paths narrow it as they do a drift.Query.
	Managers []string `json:"managers,omitempty"`
	Paths    []string `json:"paths,omitempty"`
	Mending
}

// An Undo says which run to take back.
type Undo struct {
	// Run is the last one that changed something when empty.
	Run string `json:"run,omitempty"`
	// Partial takes back what it can. Otherwise one path that cannot be is an
	// error, and nothing changes.
	Partial bool `json:"partial,omitempty"`
	Mending
}

// Mending holds the options of both Repair and Undo.
type Mending struct {
	Check bool `json:"check,omitempty"`
	Diff  bool `json:"diff,omitempty"`
	// Validate is the command for files that were written under one, since none
	// is ever stored. Without it, such a file gets only bytes that it has had.
	Validate string `json:"validate,omitempty"`
}

// readPast is for a caller that holds the state file's lock.
func (e *Engine) readPast(m Mending) (past plan.Past, records []history.Record, warnings []string, err error) {
	if e.store.inMemory {
		return past, nil, nil, option.Advice("there is no history under {record=false}")
	}
	if err := kind.Validate(&kind.File{Common: kind.Common{Path: "any"}, Content: new(""), Write: kind.Write{Validate: m.Validate}}); err != nil {
		return past, nil, nil, err
	}
	store, err := history.Open(e.store.path)
	if err != nil {
		return past, nil, nil, err
	}
	records, warning, err := store.Records()
	if warning != "" {
		warnings = []string{warning}
	}
	return plan.Past{Sides: history.Past(records), Text: store.Text, Validate: m.Validate}, records, warnings, err
}

// Repair implements Historian.
func (e *Engine) Repair(ctx context.Context, repair Repair) (Report, error) {
	paths, err := aliases(repair.Paths)
	if err != nil {
		return Report{}, err
	}
	return e.execute(ctx, Request{Check: repair.Check, Diff: repair.Diff}, func(host plan.Host) (*plan.Plan, error) {
		past, _, warnings, err := e.readPast(repair.Mending)
		if err != nil {
			return nil, err
		}
		if !e.store.present.exists() {
			return nil, fmt.Errorf("%w at %s: nothing has been applied with it", state.ErrMissing, e.store.path)
		}
		if names := unmatched(host.State, drift.Query{Managers: repair.Managers, Paths: repair.Paths}); names != nil {
			return nil, fmt.Errorf("no recorded claim matches the %s", strings.Join(names, ", or the "))
		}
		found, err := e.checker().Check(ctx, host.State, drift.Query{Managers: repair.Managers, Paths: paths})
		if err != nil {
			return nil, err
		}
		p, err := plan.Repair(ctx, host, slices.DeleteFunc(found.Entries, func(f drift.Entry) bool { return f.Status == drift.Noted }), past)
		if err == nil {
			p.Warnings = append(warnings, p.Warnings...)
		}
		return p, err
	})
}

// Undo implements Historian.
func (e *Engine) Undo(ctx context.Context, undo Undo) (Report, error) {
	return e.execute(ctx, Request{Check: undo.Check, Diff: undo.Diff}, func(host plan.Host) (*plan.Plan, error) {
		past, records, warnings, err := e.readPast(undo.Mending)
		if err != nil {
			return nil, err
		}
		run, err := findRun(history.Runs(records), undo.Run)
		if err != nil {
			return nil, err
		}
		p, err := plan.Undo(ctx, host, run, past)
		if err != nil {
			return nil, err
		}
		if failures := failuresOf(p); failures != nil && !undo.Partial {
			return nil, fmt.Errorf("run %s cannot be taken back whole, so nothing was changed; %w:\n%w",
				run[0].Run, option.Advice("{set partial} to take back the rest"), failures)
		}
		p.Warnings = slices.Concat(warnings, p.Warnings, whatStays(run))
		return p, nil
	})
}

// ErrNoRun is wrapped when the history lacks the run that is to be undone.
var ErrNoRun = errors.New("the history has no run")

func findRun(runs []history.Run, id string) (history.Run, error) {
	for _, run := range slices.Backward(runs) {
		if id == "" || run[0].Run == id {
			return run, nil
		}
	}
	if id == "" {
		return nil, fmt.Errorf("%w to undo", ErrNoRun)
	}
	return nil, fmt.Errorf("%w %q; `ensure history` lists those that it has", ErrNoRun, id)
}

func failuresOf(p *plan.Plan) (err error) {
	for _, o := range p.Outcomes {
		if o.Failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", o.RealPath, o.Failure))
		}
	}
	return err
}

// whatStays says what an undo of the run does not reach.
func whatStays(run history.Run) (warnings []string) {
	for _, record := range run {
		for _, action := range record.Actions {
			warnings = append(warnings, "the run also "+action+", which cannot be taken back")
		}
	}
	first := run[0]
	return append(slices.Compact(warnings), fmt.Sprintf("this takes back the files of run %s (%s, %s); whatever asked for that run will make the change again until it is corrected",
		first.Run, first.Command, first.Time.Format(time.RFC3339)))
}
