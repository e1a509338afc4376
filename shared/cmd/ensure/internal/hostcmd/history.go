package hostcmd

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/fleet"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
)

func newHistory() *cobra.Command {
	cmd := &cobra.Command{
		Use: "history [PATH...]", Short: "List the runs that changed something",
		Long: `List the runs that changed something, oldest first, with the paths that each
changed. One ensure command, one terraform apply or one ansible-playbook is a run.

With --forget it takes PATH out of the history, with every text that it has had.
The --max flags set the host's limits, which then hold for every tool.`,
		Example: "  ensure history\n  ensure history /etc/ssh --diff\n  ensure history /etc/app/token --forget\n  ensure history --max-age 30d --max-size 16MB",
	}
	var query engine.HistoryQuery
	cmd.Flags().StringVar(&query.Run, "run", "", "list only the run with this `ID`")
	cmd.Flags().BoolVar(&query.Diff, "diff", false, "show the changes")
	cmd.Flags().BoolVar(&query.Forget, "forget", false, "remove the past of each PATH, and list what went")
	cmd.Flags().Var((*age)(&query.SetLimits.Age), "max-age", "from now on, keep runs for this long (at first 90d)")
	cmd.Flags().Var((*size)(&query.SetLimits.Size), "max-size", "from now on, keep the history under this size (at first 64MB)")
	cmd.Flags().Var((*size)(&query.SetLimits.FileSize), "max-file-size", "from now on, keep no larger text (at first 1MB)")
	flags := addFleetFlags(cmd, manyAtOnce)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		query.Paths = paths
		return flags.onHosts(cmd, func(ctx context.Context, cmd *cobra.Command, host engine.Host) (fleet.Status, error) {
			history, err := host.(engine.Historian).History(ctx, query)
			if err != nil {
				return fleet.Failed, err
			}
			cli.Warn(cmd, history.Warnings...)
			return fleet.OK, printHistory(cmd, history, query)
		})
	}
	return cmd
}

func printHistory(cmd *cobra.Command, history engine.History, query engine.HistoryQuery) error {
	if cli.WantsJSON(cmd) {
		return cli.PrintJSON(cmd, history)
	}
	if query.SetLimits != (engine.HistoryLimits{}) {
		limits := history.Limits
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "max-age=%v max-size=%v max-file-size=%v\n", (*age)(&limits.Age), (*size)(&limits.Size), (*size)(&limits.FileSize))
		return err
	}
	if len(history.Runs) == 0 {
		cmd.PrintErrln("no runs")
	}
	// A run that was not asked for by name shows only its first changes.
	const most = 20
	isBrief := query.Run == "" && !query.Diff
	var out strings.Builder
	for _, run := range history.Runs {
		fmt.Fprintf(&out, "%s  %s  %s, by %s for %s\n", run.ID, run.Time.Format(time.RFC3339), oneLine(run.Command), run.User, run.Manager)
		for i, change := range run.Changes {
			if isBrief && i == most {
				fmt.Fprintf(&out, "  and %d more, which --run %s lists\n", len(run.Changes)-most, run.ID)
				break
			}
			fmt.Fprintf(&out, "  %s: %s\n%s", oneLine(change.Path), change.Detail, change.Diff)
		}
		for _, action := range run.Actions {
			fmt.Fprintf(&out, "  %s\n", oneLine(action))
		}
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), out.String())
	return err
}
