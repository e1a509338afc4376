package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/diff"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/history"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/intent"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// A Historian is a Host that knows its past. The engine and a remote host both
// are. Like Host, it is for calling, not for implementing.
//
// Where nothing has ever been recorded, its errors wrap state.ErrMissing.
type Historian interface {
	Host
	// History lists runs, after any change to the history that the query asks for.
	History(context.Context, HistoryQuery) (History, error)
	// Repair makes drifted claims hold again, from the records alone: the paths as
	// one batch, and then the services. The report has a result for each that has
	// drifted, with a Failure if it still has.
	Repair(context.Context, Repair) (Report, error)
	// Undo puts back the paths and claims of before a run.
	Undo(context.Context, Undo) (Report, error)
}

var _ Historian = (*Engine)(nil)

// A HistoryQuery picks runs. Its zero value picks all.
type HistoryQuery struct {
	// Paths picks the changes at and under these paths, and Run the one run.
	Paths []string `json:"paths,omitempty"`
	Run   string   `json:"run,omitempty"`
	Diff  bool     `json:"diff,omitempty"`
	// Forget takes Paths out of the history, with every text that they have had.
	Forget bool `json:"forget,omitempty"`
	// SetLimits changes each of the host's limits that is not zero in it.
	SetLimits HistoryLimits `json:"set_limits,omitzero"`
}

// HistoryLimits bound a host's history: by age, and by the bytes of all of it
// and of one text.
type HistoryLimits struct {
	Age      time.Duration `json:"age"`
	Size     int64         `json:"size"`
	FileSize int64         `json:"file_size"`
}

// A History is the answer to a HistoryQuery.
type History struct {
	// Runs come oldest first.
	Runs   []Run         `json:"runs"`
	Limits HistoryLimits `json:"limits"`
	// Size is how many bytes the history takes up.
	Size     int64    `json:"size"`
	Warnings []string `json:"warnings,omitempty"`
}

// A Run is one command that changed something.
type Run struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Manager string    `json:"manager"`
	User    string    `json:"user"`
	Command string    `json:"command"`
	// Changes are in the order in which they were made.
	Changes []RunChange `json:"changes"`
	// Actions say what else it did, which cannot be undone.
	Actions []string `json:"actions,omitempty"`
}

// A RunChange is what one write did to a path.
type RunChange struct {
	Path   string `json:"path"`
	Detail string `json:"detail"`
	Diff   string `json:"diff,omitempty"`
}

// History implements Historian.
func (e *Engine) History(ctx context.Context, query HistoryQuery) (answer History, err error) {
	if query.Forget && len(query.Paths) == 0 {
		return answer, errors.New("say whose past to forget: give a path")
	}
	if query.SetLimits == (HistoryLimits{}) && !e.hasState() {
		return answer, e.errNoState()
	}
	query.Paths, err = aliases(query.Paths)
	if err != nil {
		return answer, err
	}
	picks := func(path string) bool {
		return len(query.Paths) == 0 || slices.ContainsFunc(query.Paths, func(root string) bool { return fsys.Within(path, root) })
	}
	set := query.SetLimits
	writing := query.Forget || set != HistoryLimits{}
	err = e.withHistory(ctx, writing, func(h *history.Writer, recorded *state.File) error {
		log, err := h.Read()
		if err != nil {
			return err
		}
		answer.Runs, answer.Warnings = listRuns(h.Store, log, query, picks), log.Warnings()
		h.Limits = history.Limits{Age: cmp.Or(set.Age, h.Limits.Age), Size: cmp.Or(set.Size, h.Limits.Size), FileSize: cmp.Or(set.FileSize, h.Limits.FileSize)}
		if writing {
			err = h.Prune(recorded, func(path string) bool { return query.Forget && picks(path) })
		}
		if query.Forget {
			answer.Warnings = append(answer.Warnings, e.originalsLeft(recorded, picks)...)
		}
		answer.Limits, answer.Size = HistoryLimits(h.Limits), h.Size
		return err
	})
	return answer, err
}

// originalsLeft names the copies that outlast the history of a path, as a destroy or a prune needs them.
func (e *Engine) originalsLeft(recorded *state.File, picks func(string) bool) (warnings []string) {
	for entry := range recorded.Under("/") {
		for _, c := range entry.Claims {
			if c.Origin != nil && c.Origin.Saved != "" && picks(entry.Path) {
				warnings = append(warnings, fmt.Sprintf("what %s first replaced in %s is still kept, as %s, to be put back; `ensure state forget` drops it with the claim",
					c.Manager, entry.Path, filepath.Join(e.store.originalsDir(), c.Origin.Saved)))
			}
		}
	}
	return warnings
}

// hasState reports whether anything has been recorded. A host that has only services
// has no state file, and nor has one whose first write was interrupted.
func (e *Engine) hasState() bool {
	holdsAny := func(path string) bool {
		info, err := fsys.Lstat(path)
		return err != nil || info.Size > 0 // whoever reads it reports the error
	}
	path := e.store.path
	return e.store.inMemory || slices.ContainsFunc([]string{path, path + intent.Suffix, e.actions.Path(), history.LogPath(path)}, holdsAny)
}

func (e *Engine) errNoState() error {
	return fmt.Errorf("%w at %s: nothing has been applied with it", state.ErrMissing, e.store.path)
}

func listRuns(store *history.Store, log history.Log, query HistoryQuery, picks func(string) bool) []Run {
	runs := []Run{}
	for _, writes := range log.Runs() {
		first := writes[slices.IndexFunc(writes, history.Record.Changed)]
		run := Run{ID: first.Run, Time: first.Time, Manager: first.Manager, User: first.User, Command: first.Command, Changes: []RunChange{}}
		if query.Run != "" && query.Run != run.ID {
			continue
		}
		for _, record := range writes {
			run.Actions = append(run.Actions, record.Actions...)
			for _, c := range record.Changes {
				if c.OnDisk() && picks(string(c.Path)) {
					run.Changes = append(run.Changes, describeChange(store, c, query.Diff))
				}
			}
		}
		if len(run.Changes) > 0 || len(query.Paths) == 0 {
			runs = append(runs, run)
		}
	}
	return runs
}

const noTextKept = "(no text was kept)\n"

func describeChange(store *history.Store, c history.Change, withDiff bool) RunChange {
	node := &view.Node{Path: string(c.Path)}
	node.Before, node.After = view.Snapshot{Type: c.Before.Type, Attrs: c.Before.Attrs}, view.Snapshot{Type: c.After.Type, Attrs: c.After.Attrs}
	if c.Rewritten {
		node.After.Content = view.InMemory(nil) // any that differs will do for the summary
	}
	change := RunChange{Path: node.Path, Detail: diff.Summary(node.Before, node.After)}
	if withDiff && c.Rewritten && cmp.Or(c.After.Type, c.Before.Type) != fsys.Dir {
		node.Before.Content, node.After.Content = store.Text(c.Before.Digest), store.Text(c.After.Digest)
		change.Diff = noTextKept
		if node.Before.Exists() == (node.Before.Content != nil) && node.After.Exists() == (node.After.Content != nil) {
			change.Diff, _ = diff.Of(node, false) // both texts are in memory
		}
	}
	return change
}
