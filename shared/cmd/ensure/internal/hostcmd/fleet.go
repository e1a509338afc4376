package hostcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/fleet"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/lock"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
)

// The defaults of --parallel, for commands that read and for those that write.
const manyAtOnce, fewAtOnce = 32, 5

// fleetConnectTimeout is short, since a fleet always has a host that is down.
const fleetConnectTimeout = 10 * time.Second

type fleetFlags struct {
	inventory fleet.Inventory
	pace      fleet.Pace
}

// addFleetFlags is for a command that can work on several hosts, through onHosts.
func addFleetFlags(cmd *cobra.Command, parallel int) *hostFlags {
	h, flags := addHostFlags(cmd), cmd.Flags()
	flags.Lookup("ssh").Usage = "Work on `[USER@]HOST[:PORT]` (repeatable). Sources and plugins stay on this machine."
	flags.Lookup("ssh-timeout").Usage = "With --ssh or -i, how long to keep trying a host that does not answer. The default is 2m, or 10s with several hosts."
	flags.StringArrayVarP(&h.fleet.inventory.Sources, "inventory", "i", nil, "Work on the hosts of an Ansible inventory or of Terraform state: any `SOURCE` of ensure-inventory (repeatable).")
	flags.StringVarP(&h.fleet.inventory.Limit, "limit", "l", "", "With -i, work only on the hosts of this `PATTERN`.")
	flags.StringArrayVar(&h.fleet.inventory.VaultPasswordFiles, "vault-password-file", nil, "With -i, a `FILE` that holds or prints the password of vars files that are vaults (repeatable).")
	flags.IntVar(&h.fleet.pace.Parallel, "parallel", parallel, "With several hosts, work on `N` at a time.")
	flags.IntVar(&h.fleet.pace.MaxFailures, "max-failures", 0, "With several hosts, start no other once `N` have failed. The default is to go on.")
	flags.DurationVar(&h.fleet.pace.HostTimeout, "host-timeout", 0, "With several hosts, give up on one that takes longer than this. The default is to wait.")
	return h
}

// A hostTask does a command's work on one host, and prints through the cmd that
// it is given. Several run at once, so it must change nothing that they share.
// Its status counts only if it returns no error.
type hostTask func(ctx context.Context, cmd *cobra.Command, host engine.Host) (fleet.Status, error)

// onHosts runs task on each host that the flags name. For a fleet, what the
// tasks print is held back, and then grouped.
func (h *hostFlags) onHosts(cmd *cobra.Command, task hostTask) error {
	if !h.namesFleet(cmd) {
		return h.with(cmd, func(ctx context.Context, host engine.Host) error {
			status, err := task(ctx, cmd, host)
			return cmp.Or(err, fleet.Exit(status))
		})
	}
	outcomes, err := runOnFleet(cmd, h, func(ctx context.Context, open opener) (printed fleet.Printed, status fleet.Status, err error) {
		host, err := open("")
		if err == nil {
			printed = fleet.Capture(cmd, func(cmd *cobra.Command) { status, err = task(ctx, cmd, host) })
		}
		return printed, status, err
	})
	if err != nil {
		return err
	}
	return cmp.Or(fleet.PrintCaptured(cmd, outcomes), fleet.Exit(fleet.Statuses(outcomes)...))
}

// namesFleet goes by the flags and not by the number of hosts, so that the form
// of a script's output does not depend on what an inventory holds.
func (h *hostFlags) namesFleet(cmd *cobra.Command) bool {
	return len(h.ssh) > 1 || slices.ContainsFunc([]string{"inventory", "limit", "vault-password-file", "parallel", "max-failures", "host-timeout"}, cmd.Flags().Changed)
}

// runOnFleet fails, and touches no host, if the flags or the inventory are at fault.
func runOnFleet[T any](cmd *cobra.Command, h *hostFlags, task func(context.Context, opener) (T, fleet.Status, error)) (outcomes []fleet.Outcome[T], err error) {
	if err := h.checkFleetFlags(cmd); err != nil {
		return nil, err
	}
	err = h.withConfig(cmd, func(ctx context.Context, config engine.Config) error {
		hosts, err := h.fleetHosts(ctx, cmd)
		if err != nil {
			return err
		}
		progress, pace := cli.NewProgress(cmd), h.fleet.pace
		defer progress.Clear()
		pace.Progress = func(done, failed, total int) { progress.Show("%d of %d hosts done, %d failed", done, total, failed) }
		pace.Progress(0, 0, len(hosts))
		outcomes = fleet.Run(ctx, hosts, pace, func(ctx context.Context, host fleet.Host) (value T, status fleet.Status, err error) {
			ctx = lock.WithNotice(ctx, func(cause string) {
				progress.Clear()
				cmd.PrintErrf("%s: waiting: %s\n", host.Name, cause)
			})
			err = withFleetHost(host, config, func(open opener) (err error) {
				value, status, err = task(ctx, open)
				return err
			})
			return value, status, err
		})
		return nil
	})
	return outcomes, err
}

// checkFleetFlags lets no empty value, as from an unset shell variable, widen the choice of hosts.
func (h *hostFlags) checkFleetFlags(cmd *cobra.Command) error {
	inventory, pace := h.fleet.inventory, h.fleet.pace
	switch {
	case len(inventory.Sources) > 0 && len(h.ssh) > 0:
		return errors.New("give -i or --ssh, not both; --limit chooses among the hosts of -i")
	case slices.Contains(inventory.Sources, ""):
		return errors.New("-i is empty; expected an inventory or Terraform state")
	case len(inventory.Sources) == 0 && (cmd.Flags().Changed("limit") || len(inventory.VaultPasswordFiles) > 0):
		return errors.New("--limit and --vault-password-file need -i")
	case cmd.Flags().Changed("limit") && strings.TrimSpace(inventory.Limit) == "":
		return errors.New("--limit is empty; expected a pattern, such as all")
	case len(inventory.Sources)+len(h.ssh) == 0:
		return errors.New("--parallel, --max-failures and --host-timeout need -i or --ssh")
	case pace.Parallel < 1:
		return fmt.Errorf("--parallel is %d; expected 1 or more", pace.Parallel)
	case cmd.Flags().Changed("max-failures") && pace.MaxFailures < 1:
		return fmt.Errorf("--max-failures is %d; expected 1 or more, where 1 stops at the first failure", pace.MaxFailures)
	case pace.HostTimeout < 0 || h.target.ConnectTimeout < 0:
		return errors.New("--host-timeout and --ssh-timeout must not be negative")
	}
	return nil
}

func (h *hostFlags) fleetHosts(ctx context.Context, cmd *cobra.Command) ([]fleet.Host, error) {
	if len(h.ssh) > 0 {
		return fleet.Named(h.ssh, h.target)
	}
	return h.fleet.inventory.Hosts(ctx, h.target, cmd.ErrOrStderr())
}

// withFleetHost keeps a host's connection for as long as run takes. Flags outrank the host's own paths.
func withFleetHost(host fleet.Host, config engine.Config, run func(opener) error) error {
	config.StateFile, config.LockFile = cmp.Or(config.StateFile, host.StateFile), cmp.Or(config.LockFile, host.LockFile)
	if host.Local {
		return run(newOpener(nil, config))
	}
	host.Target.ConnectTimeout = cmp.Or(host.Target.ConnectTimeout, fleetConnectTimeout)
	client, err := remote.NewClient(host.Target)
	if err != nil {
		return err
	}
	defer client.Close()
	return run(newOpener(client, config))
}
