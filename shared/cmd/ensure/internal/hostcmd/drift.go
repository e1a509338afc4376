package hostcmd

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
)

func newDrift() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "drift [STATE...]",
		Short: "Name each recorded path that is no longer as it was applied",
		Long: `Name each recorded path that is no longer as it was applied, with the reason.
It reads the bytes of every file, and changes nothing.

Exits 3 on drift, and otherwise 1 if a claim could not be checked.`,
		Example: "  ensure drift\n  ensure drift --manager terraform --path /etc --strict\n  ensure drift --format prometheus > ensure.prom",
	}
	var query drift.Query
	cmd.Flags().BoolVar(&query.Strict, "strict", false, "count any edit of a recorded file, even one that breaks no claim")
	cmd.Flags().StringArrayVar(&query.Managers, "manager", nil, "check only this manager's claims (repeatable)")
	cmd.Flags().StringArrayVar(&query.Paths, "path", nil, "check only this path and what is under it (repeatable)")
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
		all := drift.Report{Entries: []drift.Entry{}}
		err := flags.withEach(cmd, stateFiles, func(ctx context.Context, host engine.Host) error {
			report, err := host.Drift(ctx, query)
			all.Tracked, all.Entries = all.Tracked+report.Tracked, append(all.Entries, report.Entries...)
			return err
		})
		if err != nil {
			return err
		}
		if all.Tracked == 0 && len(query.Managers)+len(query.Paths) > 0 {
			cli.Warn(cmd, "no recorded claim matches --manager and --path, so nothing was checked")
		}
		switch err := render(cmd, all); {
		case err != nil:
			return err
		case len(all.Paths(drift.Drifted)) > 0:
			return cli.Differs
		case len(all.Paths(drift.Unchecked)) > 0:
			return cli.Failed
		}
		return nil
	}
	return cmd
}
