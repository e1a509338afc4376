package hostcmd

import (
	"cmp"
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
		if flags.namesFleet(cmd) && !cli.WantsJSON(cmd) && query.SetLimits == (engine.HistoryLimits{}) {
			return listFleetHistory(cmd, flags, query)
		}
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

func listFleetHistory(cmd *cobra.Command, flags *hostFlags, query engine.HistoryQuery) error {
	outcomes, err := runOnFleet(cmd, flags, func(ctx context.Context, open opener) (history engine.History, _ fleet.Status, _ error) {
		host, err := open("")
		if err == nil {
			history, err = host.(engine.Historian).History(ctx, query)
		}
		return history, fleet.OK, err
	})
	if err != nil {
		return err
	}
	return cmp.Or(printFleetHistory(cmd, outcomes, query), fleet.Exit(fleet.Statuses(outcomes)...))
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
	var out strings.Builder
	for _, run := range history.Runs {
		out.WriteString(describeRun(run, query))
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), out.String())
	return err
}

// printFleetHistory groups by run. A run reaches each host at another moment, so it is given the earliest.
func printFleetHistory(cmd *cobra.Command, outcomes []fleet.Outcome[engine.History], query engine.HistoryQuery) error {
	began := map[string]time.Time{}
	for _, outcome := range outcomes {
		for _, run := range outcome.Value.Runs {
			if earliest, known := began[run.ID]; !known || run.Time.Before(earliest) {
				began[run.ID] = run.Time
			}
		}
	}
	return fleet.PrintText(cmd, outcomes, func(outcome fleet.Outcome[engine.History]) (runs, warnings []string) {
		for _, run := range outcome.Value.Runs {
			run.Time = began[run.ID]
			runs = append(runs, describeRun(run, query))
		}
		if len(runs) == 0 && outcome.Err == nil {
			runs = []string{"no runs"}
		}
		for _, warning := range outcome.Value.Warnings {
			warnings = append(warnings, "warning: "+warning)
		}
		return runs, warnings
	})
}

// describeRun shows only the first changes of a run that was not asked for by name.
func describeRun(run engine.Run, query engine.HistoryQuery) string {
	const most = 20
	isBrief := query.Run == "" && !query.Diff
	var out strings.Builder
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
	return out.String()
}
