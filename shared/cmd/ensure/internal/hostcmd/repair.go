package hostcmd

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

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

// addWhatRemains names the drift of paths that a repair has not spoken of, so that success means none.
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
