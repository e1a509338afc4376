// Package action is what the engine shares with the kinds that are not about a
// path: their contract, their records, and the watching of files.
package action

import (
	"context"
	"os"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// An Actor does the work of one kind. The engine orders the entries, takes the
// locks, and keeps the claims.
type Actor interface {
	// Want returns the name of a valid spec's record, and what it claims there.
	Want(kind.Spec) (name string, claim Claim, err error)
	// Apply makes the step's spec hold, and updates its record. The engine saves
	// that after a success.
	Apply(context.Context, *Step) error
	// Drift says what no longer holds of the step's claim. It changes nothing, and
	// runs nothing that a user wrote.
	Drift(context.Context, *Step) (reasons []string, err error)
	// Restore brings about the wants of the step's claim, for a destroy.
	Restore(context.Context, *Step) error
}

// A Repairer is an Actor that can make a claim hold from its record, and runs no
// stored command to do so.
type Repairer interface {
	// Repair is Apply for the step's claim alone. It fails if drift would remain.
	Repair(context.Context, *Step) error
}

// A Step is one call of an actor.
type Step struct {
	// Spec is set for Apply.
	Spec kind.Spec
	// Record is never nil, and in Apply it has Claim among its claims.
	Record *Record
	Claim  Claim
	// Disk is as the earlier entries left it or, in a check, would.
	Disk *view.View
	// Check forbids every change. Tentative says that an earlier step, which was not
	// applied, may bring what is missing, and WatchedWillChange that one changes what is watched.
	Check, Tentative, WatchedWillChange bool
	// Unrecorded says that the next run will not have the record.
	Unrecorded bool
	// Save makes the record durable, ahead of a change that could fail.
	Save func() error
	// Env lets a child that runs ensure use this state file, and pass the apply lock.
	Env []string
	// Lock, unless it is nil, keeps other runs off this name. A child that
	// inherits it does so even if this process is killed.
	Lock *os.File

	Outcome
}

// An Outcome is what a step did or, in a check, would do.
type Outcome struct {
	// Effects are the verbs of all that was tried, and Done describes what succeeded.
	Effects, Done []string
	Output        *Output
	Warnings      []string
}

// Output is how a program ended, and the end of what it printed.
type Output struct {
	Stdout, Stderr string
	ExitCode       int
}

// Options returns the name, a kind's own options, and those of every claim.
func Options(c *kind.Common, nameDoc string, own option.Set) option.Set {
	common := kind.CommonOptions(c)
	for i, o := range common {
		if o.Name == "state" {
			common[i].Choices = []string{kind.Present, kind.Forgotten}
			common[i].Doc = "`present` (the default), or `forgotten` to drop the claim and do nothing else."
		}
	}
	return slices.Concat(option.Set{{Name: "name", Required: true, Field: &c.Path, Doc: nameDoc}}, own, common)
}
