package hostcmd

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/fleet"
	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

func newDrift() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "drift [STATE...]",
		Short: "Name each recorded path that is no longer as it was applied",
		Long: `Name each recorded path that is no longer as it was applied, with the reason.
It reads the bytes of every file, and changes nothing.

Exits 3 on drift. Otherwise it exits 1 if a claim could not be checked, if there
is no state file, or if a --manager or --path matches no claim. With several
hosts, it also exits 1 if one could not be reached.`,
		Example: "  ensure drift\n  ensure drift --manager terraform --path /etc --strict\n  ensure drift --format prometheus > ensure.prom\n  ensure drift -i inventory/ --limit web",
	}
	var check driftCheck
	cmd.Flags().BoolVar(&check.query.Strict, "strict", false, "count any edit of a recorded file, even one that breaks no claim")
	cmd.Flags().BoolVar(&check.query.Diff, "diff", false, "show the recorded text against the disk's, and when the path was edited")
	cmd.Flags().StringArrayVar(&check.query.Managers, "manager", nil, "check only this manager's claims (repeatable)")
	cmd.Flags().StringArrayVar(&check.query.Paths, "path", nil, "check only this path and what is under it (repeatable)")
	cmd.Flags().BoolVar(&check.allowEmpty, "allow-empty", false, "pass when there is no state file, or a --manager or --path matches no claim")
	name := cmd.Flags().String("format", "text", "text, json, prometheus or junit")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(slices.Sorted(maps.Keys(driftFormats)), cobra.ShellCompDirectiveNoFileComp))
	flags := addFleetFlags(cmd, manyAtOnce)

	cmd.RunE = func(cmd *cobra.Command, stateFiles []string) error {
		if cli.WantsJSON(cmd) {
			*name = "json"
		}
		format, known := driftFormats[*name]
		if !known {
			return fmt.Errorf("unknown format %q; expected text, json, prometheus or junit", *name)
		}
		check.stateFiles = stateFiles
		if flags.namesFleet(cmd) {
			return check.onFleet(cmd, flags, format)
		}
		return check.onHost(cmd, flags, format)
	}
	return cmd
}

// A driftCheck is what the command asks of each host.
type driftCheck struct {
	query      drift.Query
	stateFiles []string
	allowEmpty bool
}

func (c driftCheck) onHost(cmd *cobra.Command, flags *hostFlags, format driftFormat) error {
	var report drift.Report
	var status fleet.Status
	err := flags.withOpener(cmd, func(ctx context.Context, open opener) (err error) {
		report, status, err = c.run(ctx, open)
		return err
	})
	if err != nil {
		return err
	}
	for _, filter := range report.Unmatched {
		cmd.PrintErrln("ensure:", unmatched(filter))
	}
	if err := format.one(cmd, report); err != nil {
		return err
	}
	return c.exit([]fleet.Status{status})
}

func (c driftCheck) onFleet(cmd *cobra.Command, flags *hostFlags, format driftFormat) error {
	outcomes, err := runOnFleet(cmd, flags, c.run)
	if err != nil {
		return err
	}
	if err := format.many(cmd, outcomes); err != nil {
		return err
	}
	return c.exit(fleet.Statuses(outcomes))
}

// run checks one machine. Where allowEmpty lets it have no state, it is still not called clean.
func (c driftCheck) run(ctx context.Context, open opener) (drift.Report, fleet.Status, error) {
	stateFiles := c.stateFiles
	if len(stateFiles) == 0 {
		stateFiles = []string{""}
	}
	var reports []drift.Report
	missing := 0
	for _, stateFile := range stateFiles {
		host, err := open(stateFile)
		if err != nil {
			return drift.Report{}, fleet.Failed, err
		}
		report, err := host.Drift(ctx, c.query)
		switch {
		case errors.Is(err, state.ErrMissing) && c.allowEmpty:
			missing++
		case errors.Is(err, state.ErrNotState) && stateFile != "":
			return report, fleet.Failed, fmt.Errorf("%w; an argument names a state file, and --path names what to check", err)
		case err != nil:
			return report, fleet.Failed, err
		}
		reports = append(reports, report)
	}
	all := join(reports)
	if c.allowEmpty {
		all.Unmatched = nil
	}
	switch {
	case missing == len(reports):
		return all, fleet.NoState, nil
	case len(all.Paths(drift.Drifted)) > 0:
		return all, fleet.Drifted, nil
	case len(all.Paths(drift.Unchecked))+len(all.Unmatched) > 0:
		return all, fleet.Unchecked, nil
	}
	return all, fleet.Clean, nil
}

// exit puts drift before a failure to check, on a fleet as among the claims of one host.
func (c driftCheck) exit(statuses []fleet.Status) error {
	if slices.Contains(statuses, fleet.Drifted) {
		return cli.Differs
	}
	for _, status := range statuses {
		if status != fleet.Clean && (status != fleet.NoState || !c.allowEmpty) {
			return cli.Failed
		}
	}
	return nil
}

// join makes one report of those of several state files. A filter need match in only one.
func join(reports []drift.Report) drift.Report {
	all := drift.Report{Entries: []drift.Entry{}, Unmatched: slices.Clone(reports[0].Unmatched)}
	for _, report := range reports {
		all.Tracked, all.Entries = all.Tracked+report.Tracked, append(all.Entries, report.Entries...)
		all.Diffs = append(all.Diffs, report.Diffs...)
		all.Unmatched = slices.DeleteFunc(all.Unmatched, func(filter string) bool { return !slices.Contains(report.Unmatched, filter) })
	}
	return all
}
