package hostcmd

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/fleet"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
)

func newApply() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply FILE",
		Short: "Ensure all the resources of a YAML or JSON file",
		Long: `Ensure all the resources of a YAML or JSON file, or of standard input for "-".

The options are checked whole before the first write, and the apply lock is held
for the run. Options are read as written, so 0644 and 0300 need no quotes. A
relative source is beside the file; a relative path is in the working directory.

A service or a command takes effect in its turn, and the files between two such
entries are written together. A failure stops the run: the earlier entries stay,
and files that were being written together are all put back.

  resources:
    - {kind: dir, path: /srv/app, mode: 0750}
    - {kind: line, path: /srv/app/app.conf, line: Port 8080}`,
		Example: "  ensure apply app.yml --check --diff\n  ensure apply app.yml --lock-timeout 2m\n  ensure apply app.yml -i inventory/ --limit web --max-failures 1",
		Args:    cobra.ExactArgs(1),
	}
	request, flags := addRequestFlags(cmd), addFleetFlags(cmd, fewAtOnce)
	cmd.Flags().StringVar(&flags.config.Manager, "manager", "", `who claims the resources that name no manager (default "cli")`)
	cmd.Flags().BoolVar(&request.Prune, "prune", false, "with --manager, first revert what that manager has claimed and FILE does not list")
	cli.Offer(cmd, "manager", "") // a fault in it is a resource's, not the flag's
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// The default manager also holds whatever single commands have claimed.
		request.Revertible = flags.config.Manager != "" && flags.config.Manager != "cli"
		if request.Prune && !request.Revertible {
			return errors.New("--prune needs --manager, with a name that only this file uses")
		}
		file, err := readApplyFile(args[0], cmd.InOrStdin())
		if err != nil {
			return err
		}
		request.Specs = file.specs
		return flags.onHosts(cmd, func(ctx context.Context, cmd *cobra.Command, host engine.Host) (fleet.Status, error) {
			return applyAndPrint(ctx, cmd, host, file, *request, flags.namesFleet(cmd))
		})
	}
	return cmd
}

// applyAndPrint prints only once the lock is released, since a closed pipe kills.
func applyAndPrint(ctx context.Context, cmd *cobra.Command, host engine.Host, file *applyFile, request engine.Request, isFleet bool) (fleet.Status, error) {
	progress := cli.NewProgress(cmd)
	request.Progress = func(done, total int) { progress.Show("writing %d of %d", done, total) }
	report, err := applyLocked(ctx, host, request)
	progress.Clear()
	cli.Advise(cmd, report.Warnings, report.Advice)
	err = file.locate(err)
	if err == nil || report.Summary().Changed > 0 {
		err = errors.Join(err, printReport(cmd, report, err == nil, err == nil && !isFleet))
	}
	return writeStatus(request.Check, report.Summary().Changed > 0), err
}

func applyLocked(ctx context.Context, host engine.Host, request engine.Request) (engine.Report, error) {
	if request.Check {
		return host.Apply(ctx, request)
	}
	lease, err := host.Lock(ctx, "ensure apply")
	if fsys.IsFull(err) { // what needs no room is still one operation, and waits its turn
		return host.Apply(ctx, request)
	}
	if err != nil {
		return engine.Report{}, err
	}
	report, err := host.Apply(ctx, request)
	report.Warnings = append(lease.Warnings, report.Warnings...)
	return report, errors.Join(err, lease.Release())
}

func addRequestFlags(cmd *cobra.Command) *engine.Request {
	request := &engine.Request{}
	addPreviewFlags(cmd, &request.Check, &request.Diff)
	return request
}

func addPreviewFlags(cmd *cobra.Command, check, diff *bool) {
	cmd.Flags().BoolVar(check, "check", false, "change nothing, and exit 3 if something would change")
	cmd.Flags().BoolVar(diff, "diff", false, "show the changes")
}
