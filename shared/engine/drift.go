package engine

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/crash"
	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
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

// Drift implements Host. It reads without a lock, so that monitoring holds up
// no writer, and confirms whatever it finds under one.
func (e *Engine) Drift(ctx context.Context, query drift.Query) (report drift.Report, err error) {
	defer crash.Recover(&err)
	if query.Paths, err = aliases(query.Paths); err != nil {
		return report, err
	}
	// A store of its own holds up no writer in this process either.
	own := &store{path: e.config.StateFile}
	recorded, err := own.load()
	if err != nil {
		return report, err
	}
	if own.raw == nil {
		if log, _ := fsys.Lstat(own.path + intent.Suffix); log.Size > 0 { // the first write has not ended
			return e.confirmDrift(ctx, own, query)
		}
		return report, fmt.Errorf("%w at %s: nothing has been applied with it", state.ErrMissing, own.path)
	}
	own.raw = nil // to keep memory down on a large state file
	if report, err = e.checker().Check(ctx, recorded, query); err != nil || len(report.Entries) == 0 {
		return report, err
	}

	query.Paths = nil
	for _, finding := range report.Entries {
		suspect := finding.Path
		// A file that a tree should not have is found from the tree's root.
		for finding.Kind == "tree" && suspect != "/" && !isTreeClaim(recorded.Get(suspect), finding.Key) {
			suspect = filepath.Dir(suspect)
		}
		query.Paths = append(query.Paths, suspect)
	}
	query.Paths = slices.Compact(slices.Sorted(slices.Values(query.Paths)))
	confirmed, err := e.confirmDrift(ctx, own, query)
	confirmed.Tracked = report.Tracked
	return confirmed, err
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
	return e.checker().Check(ctx, recorded, query)
}

func isTreeClaim(entry *state.Entry, key string) bool {
	return entry != nil && slices.ContainsFunc(entry.Claims, func(c state.Claim) bool { return c.Kind == "tree" && c.Key == key })
}

// Verify implements Host.
func (e *Engine) Verify(ctx context.Context, receipt Receipt) ([]drift.Entry, error) {
	entries, err := openReceipt(receipt)
	if err != nil {
		return nil, err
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
