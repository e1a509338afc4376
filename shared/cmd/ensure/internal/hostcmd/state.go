package hostcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/fleet"
	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

func newState() *cobra.Command {
	list := stateCommand(&cobra.Command{
		Use: "list [PATH...]", Short: "Show who claims what",
		Example: "  ensure state list\n  ensure state list /etc/ssh/sshd_config --json",
	}, func(ctx context.Context, host engine.Host, selector engine.Selector) ([]state.Entry, error) {
		return host.List(ctx, selector)
	})

	forget := stateCommand(&cobra.Command{
		Use: "forget [PATH...]", Short: "Drop claims, and leave their files alone",
		Example: "  ensure state forget /etc/ssh/sshd_config --key Port\n  ensure state forget --manager old-playbook",
	}, func(ctx context.Context, host engine.Host, selector engine.Selector) ([]state.Entry, error) {
		if len(selector.Paths) == 0 && selector.Manager == "" && selector.Key == "" && selector.UnusedFor == 0 {
			return nil, errors.New("say what to forget: a path, --manager, --key or --unused-for")
		}
		dropped, err := host.Forget(ctx, selector)
		if err == nil && len(dropped) == 0 {
			err = errors.New("no claim matches; `ensure state list` shows them all")
		}
		return dropped, err
	})

	prune := stateCommand(&cobra.Command{
		Use: "prune [PATH...]", Short: "Drop the claims of paths that are gone", Example: "  ensure state prune --check\n  ensure state prune",
	}, func(ctx context.Context, host engine.Host, selector engine.Selector) ([]state.Entry, error) {
		selector.Gone = true
		return host.Forget(ctx, selector)
	})
	for _, drops := range []*cobra.Command{forget, prune} {
		drops.Flags().Bool("check", false, "list the claims, drop none, and exit 3 if there are any")
	}
	return cli.Group("state", "List and drop claims, and accept edits", list, forget, prune, newAccept())
}

// stateCommand makes cmd print the claims that action returns.
func stateCommand(cmd *cobra.Command, action func(context.Context, engine.Host, engine.Selector) ([]state.Entry, error)) *cobra.Command {
	var selector engine.Selector
	cmd.Flags().StringVar(&selector.Manager, "manager", "", "only this manager's claims")
	cmd.Flags().StringVar(&selector.Key, "key", "", "only claims with this key")
	cmd.Flags().Var((*age)(&selector.UnusedFor), "unused-for", "only claims that no run has named for this long, such as 30d; never Terraform's")
	drops := cmd.Name() != "list"
	atOnce := manyAtOnce
	if drops {
		atOnce = fewAtOnce
	}
	flags := addFleetFlags(cmd, atOnce)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		selector.Paths = paths
		selector.Check, _ = cmd.Flags().GetBool("check")
		isFleet := flags.namesFleet(cmd)
		return flags.onHosts(cmd, func(ctx context.Context, cmd *cobra.Command, host engine.Host) (fleet.Status, error) {
			entries, err := action(ctx, host, selector)
			switch {
			case err != nil:
				return fleet.Failed, err
			case len(entries) == 0 && isFleet && hasNoState(ctx, host):
				return fleet.NoState, nil
			case drops:
				return writeStatus(selector.Check, len(entries) > 0), printClaims(cmd, entries)
			}
			return fleet.OK, printClaims(cmd, entries)
		})
	}
	return cmd
}

// hasNoState tells a host that was never managed from one that has no such claims.
func hasNoState(ctx context.Context, host engine.Host) bool {
	_, err := host.Drift(ctx, drift.Query{Managers: []string{"-"}}) // which matches nothing, and so reads no file
	return errors.Is(err, state.ErrMissing)
}

func printClaims(cmd *cobra.Command, entries []state.Entry) error {
	if cli.WantsJSON(cmd) {
		return cli.PrintJSON(cmd, map[string]any{"resources": withoutSecrets(entries)})
	}
	if len(entries) == 0 {
		cmd.PrintErrln("no claims")
		return nil
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "PATH\tMANAGER\tKIND\tKEY") // Flush reports errors
	for _, entry := range entries {
		if entry.Claims == nil {
			entry.Claims = []state.Claim{{Manager: "-", Kind: entry.Type}}
		}
		for _, c := range entry.Claims {
			key := cmp.Or(claim.Name(c), "-")
			if c.Scope != "" {
				key += " in " + c.Scope
			}
			if c.Absent {
				key += " (absent)"
			}
			_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", oneLine(entry.Path), c.Manager, c.Kind, oneLine(key))
		}
	}
	return table.Flush()
}

// withoutSecrets drops the digests of secrets, since a short secret can be found
// from its digest by trying.
func withoutSecrets(entries []state.Entry) []state.Entry {
	shown := append([]state.Entry{}, entries...)
	for i := range shown {
		shown[i].Claims = slices.Clone(shown[i].Claims)
		for at, c := range shown[i].Claims {
			shown[i].Claims[at].Key = claim.ShownKey(c)
			if c.Sensitive {
				shown[i].Claims[at].Digest, shown[i].SHA256 = "", ""
			}
		}
	}
	return shown
}
