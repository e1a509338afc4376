package hostcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/fleet"
	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

func newRepair() *cobra.Command {
	cmd := &cobra.Command{
		Use: "repair [PATH...]", Short: "Make drifted claims hold again, with no playbook or configuration",
		Long: `Make the drifted claims at and under each PATH, or all of them, hold again. The
text comes from the host's history, and nothing else is touched: repairing a line
keeps the other edits of its file. Then it starts, stops, enables, masks, restarts
or reloads each drifted service as recorded. It never runs a recorded command.
A repair is a run, whose changes to files can be undone.

It names what it cannot repair, repairs the rest, and then exits 1.`,
		Example: "  ensure repair --check --diff\n  ensure repair /etc/ssh --validate 'sshd -t -f %s'\n  ensure repair -i inventory/ --manager terraform --max-failures 1",
	}
	var repair engine.Repair
	cmd.Flags().StringArrayVar(&repair.Managers, "manager", nil, "repair only this manager's claims (repeatable)")
	flags := addMendingFlags(cmd, &repair.Mending)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		repair.Paths = paths
		return flags.onHosts(cmd, func(ctx context.Context, cmd *cobra.Command, host engine.Host) (fleet.Status, error) {
			report, err := host.(engine.Historian).Repair(ctx, repair)
			if err == nil {
				err = addWhatRemains(ctx, host, repair, &report)
			}
			return printMended(cmd, "repaired", repair.Check, report, err)
		})
	}
	return cmd
}

// addWhatRemains names the drift that a repair has not spoken of, so that success means none.
func addWhatRemains(ctx context.Context, host engine.Host, repair engine.Repair, report *engine.Report) error {
	after, err := host.Drift(ctx, drift.Query{Managers: repair.Managers, Paths: repair.Paths, FilesOnly: true})
	if errors.Is(err, state.ErrMissing) { // the host has only services and commands
		return nil
	}
	named := map[string]bool{}
	for _, result := range report.Resources {
		named[result.Path] = repair.Check || result.Failure != ""
	}
	for _, f := range after.Entries {
		if f.Status != drift.Noted && !named[f.Path] {
			report.Resources = append(report.Resources, engine.Result{Kind: f.Kind, Path: f.Path, RealPath: f.Path, Detail: f.Reason, Failure: "apply its configuration again"})
		}
	}
	return err
}

func newUndo() *cobra.Command {
	cmd := &cobra.Command{
		Use: "undo [RUN]", Short: "Take back a run, by default the last that changed something",
		Long: `Put back the files, modes and claims of before a run that ` + "`ensure history`" + ` lists.
Later edits of other lines are kept. If one path cannot be taken back, nothing
is changed. An undo is a run too, so undoing it makes the change again.`,
		Example: "  ensure undo --check --diff\n  ensure undo 3f9c01ab",
		Args:    cobra.MaximumNArgs(1),
	}
	var undo engine.Undo
	cmd.Flags().BoolVar(&undo.Partial, "partial", false, "take back what can be, name the rest, and then exit 1")
	flags := addMendingFlags(cmd, &undo.Mending)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			undo.Run = args[0]
		}
		// On each host, the last run may be another one.
		switch {
		case len(args) > 0 && undo.Run == "":
			return errors.New("RUN is empty; leave it out to take back the last run")
		case len(args) == 0 && flags.namesFleet(cmd):
			return errors.New("with several hosts, give the RUN to take back; `ensure history` lists the runs")
		}
		var found atomic.Bool
		err := flags.onHosts(cmd, func(ctx context.Context, cmd *cobra.Command, host engine.Host) (fleet.Status, error) {
			report, err := host.(engine.Historian).Undo(ctx, undo)
			if errors.Is(err, engine.ErrNoRun) && flags.namesFleet(cmd) {
				cmd.PrintErrln("the history has no such run, so it changed nothing here or has expired")
				return fleet.Unchanged, nil
			}
			found.Store(true)
			return printMended(cmd, "undone", undo.Check, report, err)
		})
		if err == nil && !found.Load() {
			return fmt.Errorf("no host has the run %s; `ensure history` lists the runs", undo.Run)
		}
		return err
	}
	return cmd
}

func addMendingFlags(cmd *cobra.Command, m *engine.Mending) *hostFlags {
	cmd.Flags().BoolVar(&m.Check, "check", false, "change nothing, and exit 3 if something would change")
	cmd.Flags().BoolVar(&m.Diff, "diff", false, "show the changes")
	cmd.Flags().StringVar(&m.Validate, "validate", "", "the `COMMAND` that must accept each file that was written under a validator, such as 'sshd -t -f %s'")
	return addFleetFlags(cmd, fewAtOnce)
}

// printMended takes the word for a path that was put right. It prints
// what was done before an error too.
func printMended(cmd *cobra.Command, word string, check bool, report engine.Report, err error) (fleet.Status, error) {
	cli.Advise(cmd, report.Warnings, report.Advice)
	if err != nil && report.Summary().Changed == 0 {
		return fleet.Failed, err
	}
	status := writeStatus(check, report.Summary().Changed > 0)
	left := len(slices.DeleteFunc(slices.Clone(report.Resources), func(r engine.Result) bool { return r.Failure == "" }))
	if left > 0 || err != nil {
		status = fleet.Failed
	}
	if cli.WantsJSON(cmd) {
		return status, cmp.Or(err, printReport(cmd, report, status != fleet.Failed, true))
	}
	if check {
		word = "would be " + word
	}
	var out strings.Builder
	for _, result := range report.Resources {
		if result.Failure == "" {
			fmt.Fprintf(&out, "%s %s: %s\n%s", word, oneLine(result.Path), result.Detail, result.Diff)
			continue
		}
		why := strings.TrimPrefix(result.Detail+"; "+cli.Spell(cmd, result.Failure, report.Advice), "; ")
		fmt.Fprintf(&out, "left %s: %s\n", oneLine(result.Path), why)
	}
	fmt.Fprintf(&out, "changed=%d left=%d\n", len(report.Resources)-left, left)
	_, printErr := fmt.Fprint(cmd.OutOrStdout(), out.String())
	return status, cmp.Or(err, printErr)
}
