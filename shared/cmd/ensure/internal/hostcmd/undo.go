package hostcmd

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/fleet"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
)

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
		switch {
		case len(args) > 0 && undo.Run == "":
			return errors.New("RUN is empty; leave it out to take back the last run")
		case len(args) == 0 && flags.namesFleet(cmd): // the last run may differ from host to host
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
