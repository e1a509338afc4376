package drift

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A Checker compares a state file's entries with the disk. It takes no lock;
// the engine's Drift does.
type Checker struct {
	// Plugins may be nil.
	Plugins kind.Plugins
	// Ignore, if set, names paths that a tree's purge leaves alone.
	Ignore func(path string) bool
}

// Check reads every selected file, on all cores. The query's paths must be
// absolute and resolved.
func (c Checker) Check(ctx context.Context, file *state.File, query Query) (Report, error) {
	entries := selected(file, query)
	findings := make([][]Entry, len(entries))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(entries)) {
		workers.Go(func() {
			w := worker{Checker: c, Query: query, file: file, disk: view.New(), kinds: claim.NewKinds(ctx, c.Plugins), ctx: ctx}
			for i := int(next.Add(1)) - 1; i < len(entries) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				findings[i] = w.check(entries[i])
			}
		})
	}
	workers.Wait()
	report := Report{Tracked: len(entries), Entries: append([]Entry{}, slices.Concat(findings...)...)}
	slices.SortStableFunc(report.Entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return report, context.Cause(ctx)
}

func selected(file *state.File, query Query) (entries []*state.Entry) {
	roots := query.Paths
	if len(roots) == 0 {
		roots = []string{"/"}
	}
	for _, root := range roots {
		for entry := range file.Under(root) {
			if len(query.Managers) == 0 || slices.ContainsFunc(entry.Claims, query.selects) {
				entries = append(entries, entry)
			}
		}
	}
	if len(roots) > 1 {
		slices.SortFunc(entries, func(a, b *state.Entry) int { return strings.Compare(a.Path, b.Path) })
	}
	return slices.Compact(entries)
}

// Matches reports whether the query selects anything in a state file.
func (q Query) Matches(file *state.File) bool { return selected(file, q) != nil }

func (q Query) selects(c state.Claim) bool {
	return len(q.Managers) == 0 || slices.Contains(q.Managers, c.Manager)
}

type worker struct {
	Checker
	Query
	file       *state.File
	disk       *view.View
	ctx        context.Context
	kinds      claim.Kinds
	attributes claim.Attributes
	// seen holds the nodes of the current entry, to be freed after it.
	seen []*view.Node
}

func (w *worker) check(entry *state.Entry) (findings []Entry) {
	defer func() {
		for _, node := range w.seen {
			node.Drop()
		}
		w.seen = w.seen[:0]
	}()
	if len(entry.Claims) == 0 {
		return w.checkWhole(entry, Drifted, "")
	}
	for _, c := range entry.Claims {
		// A path inside a recursion is checked from the root, for as long as it is there.
		if w.selects(c) && !claim.IsInherited(c) && w.ctx.Err() == nil {
			findings = append(findings, w.checkClaim(entry, c)...)
		}
	}
	if findings != nil || entry.SHA256 == "" || slices.ContainsFunc(entry.Claims, claim.IsWhole) {
		return findings
	}
	if w.Strict {
		return w.checkWhole(entry, Drifted, " outside the claims")
	}
	return w.checkWhole(entry, Noted, " outside the claims")
}

// checkWhole judges an entry by its type and its sha256 alone.
func (w *worker) checkWhole(entry *state.Entry, status, where string) []Entry {
	findings := w.checkClaim(&state.Entry{Path: entry.Path}, state.Claim{Kind: entry.Type, Digest: entry.SHA256})
	for i := range findings {
		if findings[i].Status == Drifted {
			findings[i].Status, findings[i].Reason = status, findings[i].Reason+where
		}
	}
	return findings
}

func (w *worker) checkClaim(entry *state.Entry, c state.Claim) (findings []Entry) {
	report := func(path, status, reason string) []Entry {
		findings = append(findings, Entry{Path: path, Status: status, Reason: reason, Manager: c.Manager, Kind: c.Kind, Key: claim.ShownKey(c)})
		return findings
	}
	node, err := w.locate(entry.Path, c)
	if err != nil {
		return report(entry.Path, Unchecked, err.Error())
	}
	var reasons []string
	switch reason, err := w.kinds.CheckContent(c, node.Before); {
	case errors.Is(err, claim.ErrNoDigest) && entry.SHA256 != "":
		findings = w.checkWhole(entry, Drifted, "")
	case errors.Is(err, claim.ErrNoDigest):
	case err != nil:
		report(entry.Path, Unchecked, err.Error())
	case reason != "":
		reasons = append(reasons, reason)
	}
	reasons = append(reasons, w.wrongAttributes(c, node)...)
	if reasons != nil {
		report(entry.Path, Drifted, strings.Join(reasons, "; "))
	}
	if node.Before.Type != fsys.Dir {
		return findings
	}
	if err := w.checkInside(c, node, func(path, reason string) { report(path, Drifted, reason) }); err != nil {
		report(entry.Path, Unchecked, err.Error())
	}
	return findings
}

func (w *worker) wrongAttributes(c state.Claim, node *view.Node) (reasons []string) {
	for _, attr := range claim.Attrs {
		if reason := w.attributes.Check(attr, c, node.Before); reason != "" && node.Before.Exists() {
			reasons = append(reasons, reason)
		}
	}
	return reasons
}

// locate goes where applying the claim again would go.
func (w *worker) locate(path string, c state.Claim) (node *view.Node, err error) {
	if c.Via != "" {
		path = c.Via
	}
	if claim.Follows(c) {
		node, err = w.disk.Follow(path)
	} else {
		node, err = w.disk.At(path)
	}
	if err == nil {
		w.seen = append(w.seen, node)
	}
	return node, err
}
