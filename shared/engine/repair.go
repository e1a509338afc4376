package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/crash"
	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/action"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/plan"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
)

// A Repair says which drift to mend. Its zero value means all.
type Repair struct {
	// Managers and Paths narrow it as they do a drift.Query.
	Managers []string `json:"managers,omitempty"`
	Paths    []string `json:"paths,omitempty"`
	Mending
}

// A repairRun is a Repair under way.
type repairRun struct {
	*Engine
	Mending
	query  drift.Query
	report Report
	// disk is as the repair of the paths has left it or, in a check, would.
	disk *view.View
	// leftPaths are those that could not be repaired.
	leftPaths []string
}

// Repair implements Historian.
func (e *Engine) Repair(ctx context.Context, repair Repair) (report Report, err error) {
	defer crash.Recover(&err)
	if err := e.checkMending(repair.Mending); err != nil {
		return Report{}, err
	}
	records, err := e.ownActions()
	if err != nil {
		return Report{}, err
	}
	r := &repairRun{Engine: e, Mending: repair.Mending, query: drift.Query{Managers: repair.Managers, Paths: repair.Paths}, disk: view.New()}
	if err := r.repairPaths(ctx, records); err != nil {
		return r.report, err
	}
	for _, record := range records {
		if err := r.repairRecord(ctx, record); err != nil {
			return r.report, err
		}
	}
	return r.report, nil
}

func (r *repairRun) repairPaths(ctx context.Context, records []*action.Record) (err error) {
	r.report, err = r.execute(ctx, Request{Check: r.Check, Diff: r.Diff}, func(host plan.Host) (*plan.Plan, error) {
		if r.Check {
			host.Disk = r.disk
		}
		return r.planPaths(ctx, host, records)
	})
	r.disk.Advance()
	for _, result := range r.report.Resources {
		if result.Failure != "" {
			r.leftPaths = append(r.leftPaths, result.RealPath)
		}
	}
	return err
}

func (r *repairRun) planPaths(ctx context.Context, host plan.Host, records []*action.Record) (*plan.Plan, error) {
	past, log, err := r.readPast(r.Mending)
	if err != nil {
		return nil, err
	}
	if !r.store.present.exists() && len(records) == 0 {
		return nil, r.errNoState()
	}
	paths, err := aliases(r.query.Paths)
	if err != nil {
		return nil, err
	}
	if names := lessMatchedBy(records, r.query, unmatched(host.State, r.query)); len(names) > 0 {
		return nil, fmt.Errorf("no recorded claim matches the %s", strings.Join(names, ", or the "))
	}
	found, err := r.checker().Check(ctx, host.State, drift.Query{Managers: r.query.Managers, Paths: paths})
	if err != nil {
		return nil, err
	}
	p, err := plan.Repair(ctx, host, slices.DeleteFunc(found.Entries, func(f drift.Entry) bool { return f.Status == drift.Noted }), past)
	if err != nil {
		return nil, err
	}
	p.Warnings = slices.Concat(log.Warnings(), p.Warnings, r.losses(p))
	return p, nil
}

// losses names the files whose present text a plan would destroy for good.
func (e *Engine) losses(p *plan.Plan) (warnings []string) {
	journal, err := e.openJournal()
	if err != nil {
		return nil // the write says so
	}
	for _, s := range p.Subjects {
		if !s.Rewritten() || s.Before.Type != fsys.File || s.Before.Content.Size == 0 {
			continue
		}
		if journal.Wants(s.Before, s.Sensitive) {
			journal.Reserve(s.Before.Content.Size)
		} else {
			warnings = append(warnings, s.Path+": the history does not keep the text that this repair replaces, so an undo cannot bring it back")
		}
	}
	return warnings
}
