package hostcmd

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

func newDrift() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "drift [STATE...]",
		Short: "Name each recorded path that is no longer as it was applied",
		Long: `Name each recorded path that is no longer as it was applied, with the reason.
It reads the bytes of every file, and changes nothing.

Exits 3 on drift. Otherwise it exits 1 if a claim could not be checked, if there
is no state file, or if a --manager or --path matches no claim.`,
		Example: "  ensure drift\n  ensure drift --manager terraform --path /etc --strict\n  ensure drift --format prometheus > ensure.prom",
	}
	var query drift.Query
	cmd.Flags().BoolVar(&query.Strict, "strict", false, "count any edit of a recorded file, even one that breaks no claim")
	cmd.Flags().StringArrayVar(&query.Managers, "manager", nil, "check only this manager's claims (repeatable)")
	cmd.Flags().StringArrayVar(&query.Paths, "path", nil, "check only this path and what is under it (repeatable)")
	allowEmpty := cmd.Flags().Bool("allow-empty", false, "pass when there is no state file, or a --manager or --path matches no claim")
	format := cmd.Flags().String("format", "text", "text, json, prometheus or junit")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(slices.Sorted(maps.Keys(driftFormats)), cobra.ShellCompDirectiveNoFileComp))
	flags := addHostFlags(cmd)

	cmd.RunE = func(cmd *cobra.Command, stateFiles []string) error {
		if cli.WantsJSON(cmd) {
			*format = "json"
		}
		render := driftFormats[*format]
		if render == nil {
			return fmt.Errorf("unknown format %q; expected text, json, prometheus or junit", *format)
		}
		var reports []drift.Report
		err := flags.withEach(cmd, stateFiles, func(ctx context.Context, host engine.Host) error {
			report, err := host.Drift(ctx, query)
			reports = append(reports, report)
			if *allowEmpty && errors.Is(err, state.ErrMissing) {
				return nil
			}
			return err
		})
		if errors.Is(err, state.ErrNotState) && len(stateFiles) > 0 {
			return fmt.Errorf("%w; an argument names a state file, and --path names what to check", err)
		}
		if err != nil {
			return err
		}
		all := join(reports)
		if *allowEmpty {
			all.Unmatched = nil
		}
		for _, filter := range all.Unmatched {
			cmd.PrintErrf("ensure: no recorded claim matches --%s, so nothing was checked for it\n", filter)
		}
		switch err := render(cmd, all); {
		case err != nil:
			return err
		case len(all.Paths(drift.Drifted)) > 0:
			return cli.Differs
		case len(all.Paths(drift.Unchecked))+len(all.Unmatched) > 0:
			return cli.Failed
		}
		return nil
	}
	return cmd
}

// join makes one report of those of several state files. A filter need match in only one.
func join(reports []drift.Report) drift.Report {
	all := drift.Report{Entries: []drift.Entry{}, Unmatched: slices.Clone(reports[0].Unmatched)}
	for _, report := range reports {
		all.Tracked, all.Entries = all.Tracked+report.Tracked, append(all.Entries, report.Entries...)
		all.Unmatched = slices.DeleteFunc(all.Unmatched, func(filter string) bool { return !slices.Contains(report.Unmatched, filter) })
	}
	return all
}
