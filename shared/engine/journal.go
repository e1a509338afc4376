package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/crash"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/account"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/action"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/history"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/named"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// newRecord starts the history's record of something that this engine does now.
func (e *Engine) newRecord(manager string) history.Record {
	user := account.UserName(os.Geteuid())
	if caller := os.Getenv("SUDO_USER"); caller != "" && caller != user {
		user = caller + " as " + user
	}
	return history.Record{
		Run: digest.Of(e.config.RunID)[:8], Time: time.Now().UTC().Truncate(time.Second),
		Manager: cmp.Or(manager, e.config.Manager), User: user, Command: e.config.Command,
	}
}

func (e *Engine) openJournal() (*history.Writer, error) {
	store, err := history.Open(e.store.path)
	return &history.Writer{Store: store, Whose: e.config.History}, err
}

func historyWarning(err error) string {
	return fmt.Sprintf("this run is not fully in the history, so it may not be possible to undo or repair it: %v", err)
}

// beginHistory keeps what the write is about to replace. No fault of the
// history stops a write.
func (w *write) beginHistory() {
	if w.store.inMemory || w.unlogged {
		return
	}
	updated := map[string]bool{}
	for _, u := range w.updates {
		updated[u.Path] = true
	}
	subjects := slices.DeleteFunc(slices.Clone(w.plan.Subjects), func(s history.Subject) bool { return !s.Changed() && !updated[s.Path] })
	if len(subjects) == 0 {
		return
	}
	var manager string
	if len(w.plan.Named) > 0 {
		manager = w.plan.Named[0].Manager
	}
	journal, err := w.openJournal()
	if err == nil {
		w.journal, err = journal, journal.Begin(w.newRecord(manager), subjects)
	}
	w.historyErr = err
}

// endHistory keeps the texts that the write has made, or drops its record if
// it was put back. It also notes the claims that were named, even by a no-op.
func (w *write) endHistory(failure *error) {
	switch {
	case w.journal == nil:
	case w.final:
		w.historyErr = cmp.Or(w.historyErr, w.journal.End(w.store.all))
	default:
		w.journal.Abandon()
	}
	if *failure != nil || w.store.inMemory {
		return
	}
	if w.historyErr != nil {
		w.warn(historyWarning(w.historyErr))
	}
	var ids []named.ID
	for _, c := range w.plan.Named {
		ids = append(ids, named.Of(c.Path, c.Claim))
	}
	if ids != nil && w.request.Instance == nil && w.store.isOwn() {
		_ = named.Note(w.store.path, ids, w.store.all) // a claim then only seems older than it is
	}
}

// amendHistory takes what an interrupted run did not do out of the history.
func (w *write) amendHistory(unmade map[string]bool) {
	journal, err := w.openJournal()
	if err == nil {
		err = journal.DropUnmade(unmade, w.state)
	}
	if err != nil {
		w.warn(fmt.Sprintf("the history may list changes that an interrupted run did not make: %v", err))
	}
}

// logStep logs what a service or a command did, which no file shows and no undo takes back.
func (e *Engine) logStep(ctx context.Context, step *action.Step) {
	if step.Check || step.Done == nil {
		return
	}
	r := e.newRecord(step.Claim.Manager)
	r.Actions = []string{fmt.Sprintf("acted on %s (%s)", step.Record.Label(), strings.Join(step.Done, ", "))}
	if warning := e.logApart(ctx, r, nil); warning != "" {
		step.Warnings = append(step.Warnings, warning)
	}
}

// logApart logs what was done outside a write.
func (e *Engine) logApart(ctx context.Context, r history.Record, subjects []history.Subject) (warning string) {
	if e.store.inMemory {
		return ""
	}
	err := e.withHistory(context.WithoutCancel(ctx), true, func(journal *history.Writer, recorded *state.File) error {
		for i, s := range subjects {
			entry := recorded.Get(s.Path)
			subjects[i].Recorded, subjects[i].Next, subjects[i].Sensitive = entry, entry, s.Sensitive || claim.AnySensitive(entry)
		}
		return cmp.Or(journal.Begin(r, subjects), journal.End(recorded))
	})
	if err != nil {
		return historyWarning(err)
	}
	return ""
}

// withHistory calls use while no write is under way.
func (e *Engine) withHistory(ctx context.Context, writing bool, use func(*history.Writer, *state.File) error) (err error) {
	defer crash.Recover(&err)
	log, err := e.enter(ctx, writing)
	if err != nil {
		return err
	}
	defer e.leave(log)
	recorded, err := e.store.load()
	if err != nil {
		return err
	}
	journal, err := e.openJournal()
	if err != nil {
		return err
	}
	return use(journal, recorded)
}
