package engine

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/crash"
	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/intent"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/queue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

func (e *Engine) checker() drift.Checker {
	return drift.Checker{Plugins: e.config.Plugins, Ignore: e.needs}
}

// driftOfFiles reads without a lock, so that monitoring holds up
// no writer, and confirms whatever it finds under one.
func (e *Engine) driftOfFiles(ctx context.Context, query drift.Query) (report drift.Report, err error) {
	defer crash.Recover(&err)
	asked := query
	query.Paths, err = aliases(query.Paths)
	if err != nil {
		return report, err
	}
	// A store of its own holds up no writer in this process either.
	own := newStore(e.config.StateFile, false)
	recorded, err := own.load()
	if err != nil {
		return report, err
	}
	if !own.present.exists() {
		if log, _ := fsys.Lstat(own.path + intent.Suffix); log.Size > 0 { // the first write has not ended
			return e.confirmDrift(ctx, own, query)
		}
		return report, e.errNoState()
	}
	own.present.raw = nil // to keep memory down on a large state file
	report, err = e.checker().Check(ctx, recorded, query)
	report.Unmatched = unmatched(recorded, asked)
	if err != nil || len(report.Entries) == 0 {
		return report, err
	}

	query.Paths = claimedAt(recorded, report.Entries)
	confirmed, err := e.confirmDrift(ctx, own, query)
	confirmed.Tracked, confirmed.Unmatched = report.Tracked, report.Unmatched
	return confirmed, err
}

// unmatched returns the managers and paths of a query that select nothing.
func unmatched(recorded *state.File, query drift.Query) (names []string) {
	all, _ := aliases(query.Paths) // Drift has reported an error
	for _, manager := range query.Managers {
		if !(drift.Query{Managers: []string{manager}, Paths: all}).Matches(recorded) {
			names = append(names, "manager "+manager)
		}
	}
	for _, path := range query.Paths {
		forms, _ := aliases([]string{path})
		if !(drift.Query{Managers: query.Managers, Paths: forms}).Matches(recorded) {
			names = append(names, "path "+path)
		}
	}
	return names
}

// confirmDrift checks while no write is under way.
func (e *Engine) confirmDrift(ctx context.Context, own *store, query drift.Query) (drift.Report, error) {
	// A release that keeps no log shows its write by the state file that it has begun.
	if begun, _ := fsys.Lstat(commit.TempName(own.path)); begun.Type == fsys.File {
		var turn queue.Turn
		_ = turn.Wait(ctx, own.dirs(), time.Now().Add(queue.NoticeAfter/2))
		turn.Release()
	}
	recorded, leave, err := e.look(ctx, own)
	if err != nil {
		return drift.Report{}, err
	}
	defer leave()
	report, err := e.checker().Check(ctx, recorded, query)
	if query.Diff && err == nil {
		report.Diffs = e.diffs(recorded, report.Entries)
	}
	return report, err
}

// claimedAt returns the paths whose claims gave findings. What a tree should not
// have, or a recursion finds, is claimed at a directory above.
func claimedAt(recorded *state.File, findings []drift.Entry) (paths []string) {
	mentions := map[string]map[claim.Mention]bool{}
	pathOf := func(f drift.Entry) string {
		for path := f.Path; ; path = filepath.Dir(path) {
			if mentions[path] == nil {
				mentions[path] = claim.Mentions(claim.On(recorded, path))
			}
			if mentions[path][claim.Mention{Manager: f.Manager, Kind: f.Kind, Key: f.Key}] {
				return path
			}
			if path == "/" {
				return f.Path
			}
		}
	}
	for _, f := range findings {
		paths = append(paths, pathOf(f))
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

// Verify implements Host.
func (e *Engine) Verify(ctx context.Context, receipt Receipt) ([]drift.Entry, error) {
	entries, err := openReceipt(receipt)
	if err != nil {
		return nil, err
	}
	if held := recordIn(receipt); held != nil {
		return e.verifyAction(ctx, held)
	}
	byPath := map[string]*state.Entry{}
	for i := range entries {
		byPath[entries[i].Path] = &entries[i]
	}
	var file state.File
	file.Update(byPath)
	report, err := e.checker().Check(ctx, &file, drift.Query{})
	return report.Entries, err
}

// aliases returns each path in the forms that the state file may know it by:
// as a symlink, and as what that leads to.
func aliases(paths []string) (all []string, err error) {
	for _, path := range paths {
		at, err := resolve(path, (*view.View).At)
		if err != nil {
			return nil, err
		}
		all = append(all, at)
		if followed, err := resolve(path, (*view.View).Follow); err == nil && followed != at {
			all = append(all, followed)
		}
	}
	return all, nil
}
