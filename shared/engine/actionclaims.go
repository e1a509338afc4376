package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/action"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// Drift implements Host. The findings of services and commands follow those of paths.
func (e *Engine) Drift(ctx context.Context, query drift.Query) (drift.Report, error) {
	if query.FilesOnly {
		return e.driftOfFiles(ctx, query)
	}
	all, err := action.File{StateFile: e.config.StateFile}.Load()
	if err != nil {
		return drift.Report{}, err
	}
	report, err := e.driftOfFiles(ctx, query)
	if errors.Is(err, state.ErrMissing) && len(all) > 0 {
		report, err = drift.Report{Entries: []drift.Entry{}, Unmatched: unmatched(&state.File{}, query)}, nil
	}
	if err != nil {
		return report, err
	}
	for _, record := range all {
		tracked := false
		for _, c := range record.Claims {
			if _, selected := selects(query, record, c); selected {
				tracked = true
				report.Entries = append(report.Entries, driftOfClaim(ctx, record, c)...)
			}
		}
		if tracked {
			report.Tracked++
		}
	}
	report.Unmatched = lessMatchedBy(all, query, report.Unmatched)
	return report, context.Cause(ctx)
}

// lessMatchedBy returns the filters of a query that select no service or command either, or nil.
func lessMatchedBy(records []*action.Record, query drift.Query, filters []string) []string {
	for _, record := range records {
		for _, c := range record.Claims {
			if matched, selected := selects(query, record, c); selected {
				filters = slices.DeleteFunc(filters, func(filter string) bool { return slices.Contains(matched, filter) })
			}
		}
	}
	return append([]string(nil), filters...)
}

// selects reports whether a query names a claim's record, or a path that it
// watches. It returns the filters that match, as drift.Report's Unmatched has them.
func selects(query drift.Query, record *action.Record, c action.Claim) (matched []string, selected bool) {
	for _, path := range query.Paths {
		absolute, _ := action.Absolute("", path)
		overlaps := func(watched string) bool { return fsys.Within(watched, absolute) || fsys.Within(absolute, watched) }
		if isNamed(record, path) || slices.ContainsFunc(slices.Collect(maps.Keys(c.Watch)), overlaps) {
			matched = append(matched, "path "+path)
		}
	}
	selected = (len(query.Paths) == 0 || matched != nil) && (len(query.Managers) == 0 || slices.Contains(query.Managers, c.Manager))
	return append(matched, "manager "+c.Manager), selected
}

func isNamed(record *action.Record, name string) bool {
	return name == record.Label() || name == record.Name
}

func driftOfClaim(ctx context.Context, record *action.Record, c action.Claim) []drift.Entry {
	var reasons []string
	actor, err := actorOf(record)
	if err == nil {
		reasons, err = actor.Drift(ctx, &action.Step{Record: record, Claim: c, Disk: view.New(), Check: true})
	}
	finding := drift.Entry{Path: record.Label(), Status: drift.Drifted, Reason: strings.Join(reasons, "; "), Manager: c.Manager, Kind: record.Kind}
	if err != nil {
		finding.Status, finding.Reason = drift.Unchecked, err.Error()
	} else if reasons == nil {
		return nil
	}
	return []drift.Entry{finding}
}

// verifyAction asks the host's record what was last seen, since any tool may have
// restarted a unit.
func (e *Engine) verifyAction(ctx context.Context, held *action.Record) ([]drift.Entry, error) {
	record, err := e.loadRecord(held, held)
	if err != nil {
		return nil, err
	}
	findings := driftOfClaim(ctx, record, held.Claims[0])
	for i := range findings {
		findings[i].Path = held.Name
	}
	return findings, context.Cause(ctx)
}

// splitRecords returns the selected claims, with labels for paths, and the
// records without them.
func (s Selector) splitRecords(all []*action.Record) (selected []state.Entry, rest []*action.Record) {
	for _, record := range all {
		left, entry := *record, state.Entry{Path: record.Label(), Type: record.Kind}
		named := len(s.Paths) == 0 || slices.ContainsFunc(s.Paths, func(name string) bool { return isNamed(record, name) })
		for _, c := range record.Claims {
			if named && !s.Gone && s.Key == "" && s.UnusedFor == 0 && (s.Manager == "" || s.Manager == c.Manager) {
				entry.Claims = append(entry.Claims, listed(record, c))
				left.Drop(c)
			}
		}
		if entry.Claims != nil {
			selected = append(selected, entry)
		}
		rest = append(rest, &left)
	}
	return selected, rest
}

func listed(record *action.Record, c action.Claim) state.Claim {
	shown := state.Claim{Manager: c.Manager, Kind: record.Kind, Options: maps.Clone(c.Wants)}
	if c.Token != "" {
		shown.Tokens = []string{c.Token}
	}
	for path, effect := range c.Watch {
		action.Set(&shown.Options, "watch "+path, effect)
	}
	return shown
}

func (e *Engine) forgetActions(ctx context.Context, selector Selector) (dropped []state.Entry, err error) {
	all, err := e.actions.Load()
	dropped, _ = selector.splitRecords(all)
	if dropped == nil || selector.Check {
		return dropped, err
	}
	err = e.editRecords(ctx, func(all []*action.Record) (rest []*action.Record) {
		dropped, rest = selector.splitRecords(all)
		return rest
	})
	return dropped, err
}
