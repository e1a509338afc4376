package engine

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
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
	if query.Paths, err = aliases(query.Paths); err != nil {
		return report, err
	}
	recorded, sum, err := e.readState()
	if err != nil {
		return report, err
	}
	if report, err = e.checker().Check(ctx, recorded, query); err != nil || len(report.Entries) == 0 {
		return report, err
	}

	dirs := []string{filepath.Dir(e.config.StateFile)}
	query.Paths = nil
	for _, finding := range report.Entries {
		suspect := finding.Path
		// A file that a tree should not have is found from the tree's root.
		for finding.Kind == "tree" && suspect != "/" && !isTreeClaim(recorded.Get(suspect), finding.Key) {
			suspect = filepath.Dir(suspect)
		}
		query.Paths, dirs = append(query.Paths, suspect), append(dirs, filepath.Dir(suspect))
	}
	query.Paths = slices.Compact(slices.Sorted(slices.Values(query.Paths)))
	turn, err := queue.Wait(ctx, dirs, false, e.config.QueueTimeout)
	if err != nil {
		return drift.Report{}, err
	}
	defer turn.Release()
	if now, _ := fsys.Digest(e.config.StateFile); now != sum {
		if recorded, _, err = e.readState(); err != nil {
			return drift.Report{}, err
		}
	}
	confirmed, err := e.checker().Check(ctx, recorded, query)
	confirmed.Tracked = report.Tracked
	return confirmed, err
}

// readState returns the state file and its digest. It keeps none of the raw
// bytes, to keep drift's memory down on a large state file.
func (e *Engine) readState() (*state.File, string, error) {
	recorded := store{path: e.config.StateFile}
	if err := recorded.load(); err != nil {
		return nil, "", err
	}
	if recorded.raw == nil {
		return nil, "", fmt.Errorf("%w at %s: nothing has been applied with it", state.ErrMissing, recorded.path)
	}
	return recorded.file, digest.Of(recorded.raw), nil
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
