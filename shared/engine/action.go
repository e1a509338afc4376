package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/action"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/lock"
)

func (s *sequence) applyAction(ctx context.Context, actor action.Actor, spec kind.Spec, result *Result) error {
	name, claim, err := actor.Want(spec)
	if err != nil {
		return err
	}
	claim.Manager = cmp.Or(spec.Base().Manager, s.config.Manager)
	var held *action.Record
	if instance := s.request.Instance; instance != nil {
		claim.Token, held = instance.Token, recordIn(instance.Receipt)
	}
	step, err := s.beginStep(ctx, &action.Record{Kind: spec.Kind(), Name: name}, held, s.request.Check)
	if err != nil {
		return err
	}
	defer action.Unlock(step.Lock)
	step.Spec, step.Claim = spec, claim
	step.Unrecorded = s.store.inMemory && claim.Token == ""
	if label := step.Record.Label(); step.Check {
		step.Disk, step.Tentative, step.WatchedWillChange = s.disk, s.request.Tentative, s.request.WatchedWillChange
		step.Record = cmp.Or(s.previewed[label], step.Record)
		s.previewed[label] = step.Record
	}

	if claim.Token != "" && held == nil {
		// The tool is creating again what a killed run of it never stored.
		step.Record.Claims = slices.DeleteFunc(step.Record.Claims, func(c action.Claim) bool {
			return c.Manager == claim.Manager && maps.Equal(c.Wants, claim.Wants) && maps.Equal(c.Watch, claim.Watch) && s.runs.MayBeLost(c.Token)
		})
	}

	err = performStep(ctx, actor, step)
	if claim.Token != "" && held == nil && err != nil && step.Done == nil {
		err = errors.Join(err, s.dropFailedInstance(ctx, step))
	} else if claim.Token != "" {
		s.report.Receipt = receiptFor(step)
	}
	describeStep(step, result, s.request.Diff)
	if spec.Base().Wanted() {
		s.logStep(ctx, step)
	}
	s.report.Warnings = append(s.report.Warnings, step.Warnings...)
	return err
}

func performStep(ctx context.Context, actor action.Actor, step *action.Step) error {
	if !step.Spec.Base().Wanted() {
		if step.Record.Drop(step.Claim) {
			step.Done = []string{"claim dropped"}
		}
		return step.Save()
	}
	if err := step.Record.Add(step.Claim, step.Spec.Base().Takeover); err != nil {
		return err
	}
	if err := actor.Apply(ctx, step); err != nil {
		return err
	}
	return step.Save()
}

// dropFailedInstance takes back the claim of an instance that its tool will not
// keep. What is owed stays in the record.
func (e *Engine) dropFailedInstance(ctx context.Context, step *action.Step) error {
	saved, err := e.loadRecord(step.Record, nil)
	isOwn := func(c action.Claim) bool { return c.Token == step.Claim.Token }
	if err != nil || step.Check || !slices.ContainsFunc(saved.Claims, isOwn) {
		return nil //nolint:nilerr // nothing can have been saved
	}
	saved.Claims = slices.DeleteFunc(saved.Claims, isOwn)
	return e.saveRecord(ctx, saved)
}

// beginStep obeys the apply lock, takes that of the record's name, and loads the
// record. It holds nothing that a file operation needs.
func (e *Engine) beginStep(ctx context.Context, named, held *action.Record, check bool) (step *action.Step, err error) {
	step = &action.Step{Disk: view.New(), Check: check, Env: e.childEnv()}
	if !check {
		step.Warnings, err = e.Obey(ctx)
		if err != nil {
			return nil, err
		}
		step.Lock, err = e.actions.Lock(ctx, named.Label(), time.Now().Add(e.config.QueueTimeout))
		if err != nil {
			return nil, err
		}
		_, err = e.checkLock()
	}
	if err == nil {
		step.Record, err = e.loadRecord(named, held)
	}
	err = cmp.Or(err, context.Cause(ctx))
	if err != nil {
		action.Unlock(step.Lock)
		return nil, err
	}
	saved, _ := json.Marshal(step.Record)
	step.Save = func() error {
		next, _ := json.Marshal(step.Record)
		if check || bytes.Equal(next, saved) {
			return nil
		}
		saved = next
		return e.saveRecord(ctx, step.Record)
	}
	return step, nil
}

func (e *Engine) childEnv() []string {
	env := []string{"ENSURE_STATE=" + e.config.StateFile}
	if e.config.LockFile != e.config.StateFile+lockSuffix {
		env = append(env, "LOCK_FILE="+e.config.LockFile)
	}
	if id := *e.lockID.Load(); id != "" {
		env = append(env, lock.EnvID+"="+id)
	}
	return env
}

// loadRecord returns the host's record of a name, or an empty one. What a receipt
// held stands in only where nothing is recorded, since the machine may be a new one.
func (e *Engine) loadRecord(named, held *action.Record) (*action.Record, error) {
	all, err := e.actions.Load()
	if e.actions.Unused && held != nil {
		all = append(all, held)
	}
	if at := slices.IndexFunc(all, func(r *action.Record) bool { return r.Label() == named.Label() }); at >= 0 {
		return all[at], nil
	}
	return &action.Record{Kind: named.Kind, Name: named.Name}, err
}

// saveRecord cannot be cancelled or locked out, since it tells what has been done.
func (e *Engine) saveRecord(ctx context.Context, record *action.Record) error {
	return e.editRecords(context.WithoutCancel(ctx), func(all []*action.Record) []*action.Record {
		return append(slices.DeleteFunc(all, func(r *action.Record) bool { return r.Label() == record.Label() }), record)
	})
}

func (e *Engine) editRecords(ctx context.Context, edit func([]*action.Record) []*action.Record) error {
	if e.actions.Unused {
		return nil
	}
	log, err := e.enter(ctx, true)
	if err != nil {
		return err
	}
	defer e.leave(log)
	all, err := e.actions.Load()
	if err != nil {
		return err
	}
	if err := e.actions.Save(ctx, edit(all)); err != nil {
		return fmt.Errorf("cannot record it: %w", err)
	}
	return nil
}

func describeStep(step *action.Step, result *Result, withDiff bool) {
	result.Changed, result.Detail = step.Done != nil, strings.Join(step.Done, ", ")
	result.RealPath = step.Record.Name
	result.Effects, result.Output = step.Effects, (*Output)(step.Output)
	if withDiff && result.Changed {
		result.Diff = fmt.Sprintf("--- %s\n+++ %[1]s\n+%s\n", step.Record.Label(), strings.Join(step.Done, "\n+"))
	}
}
