package hostcmd

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/fleet"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
)

func newAccept() *cobra.Command {
	cmd := &cobra.Command{
		Use: "accept PATH...", Short: "Accept the edits that others made to shared files",
		Long: `Record the files at and under each PATH as they now are, so that edits outside
their claims stop being drift under --strict. No file and no claim changes, so a
claim that is broken stays drift. It prints each file that had such edits.`,
		Example: "  ensure state accept /etc/ssh/sshd_config\n  ensure state accept /etc --check",
		Args:    cobra.MinimumNArgs(1),
	}
	var request engine.Request
	cmd.Flags().BoolVar(&request.Check, "check", false, "list the files, accept none, and exit 3 if there are any")
	flags := addFleetFlags(cmd, fewAtOnce)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		request.Accept = paths
		return flags.onHosts(cmd, func(ctx context.Context, cmd *cobra.Command, host engine.Host) (fleet.Status, error) {
			report, err := host.Apply(ctx, request)
			cli.Advise(cmd, report.Warnings, report.Advice)
			if err != nil {
				return fleet.Failed, err
			}
			return writeStatus(request.Check, report.Summary().Changed > 0), printAccepted(cmd, report)
		})
	}
	return cmd
}

func printAccepted(cmd *cobra.Command, report engine.Report) error {
	paths := []string{}
	for _, result := range report.Resources {
		paths = append(paths, result.RealPath)
	}
	if cli.WantsJSON(cmd) {
		return cli.PrintJSON(cmd, map[string]any{"paths": paths})
	}
	if len(paths) == 0 {
		cmd.PrintErrln("no edits to accept")
	}
	for _, path := range paths {
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), oneLine(path)); err != nil {
			return err
		}
	}
	return nil
}
