package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/source"
)

type hostConnection struct {
	Host     string                              `json:"host"`
	Settings map[string]source.ConnectionSetting `json:"settings"`
}

func newConnections(calledAs string) *cobra.Command {
	in := readFlags{calledAs: calledAs}
	var (
		limit string
		mask  model.Mask
	)
	cmd := &cobra.Command{
		Use:   "connections",
		Short: "Print how Ansible would reach each host, as JSON",
		Long: `Print, as JSON, the connection and become settings of each host, and the variable
or the setting of Ansible's that each comes from. This is what ` + "`ensure -i`" + ` reads.

It fails if there is no host, or if a part of --limit matches nothing.`,
		Example: "  ensure-inventory connections -i inventory/ --limit web1",
		Args:    expect(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			inv, err := in.open(cmd)
			if err != nil {
				return err
			}
			hosts, err := inv.limitExactly(limit)
			if err != nil {
				inv.printWarnings(cmd)
				return err
			}
			if err := inv.load(cmd, hosts); err != nil {
				return err
			}
			var list []hostConnection
			for _, host := range hosts {
				list = append(list, hostConnection{host.Name, inv.settings.Connection(inv.vars.Host(host), mask)})
			}
			return printJSON(cmd, map[string]any{"hosts": list})
		},
	}
	in.addSourceFlag(cmd)
	in.addReadFlags(cmd) // nothing may be skipped, or a host could lose the variable that says how to reach it
	addSecretsFlag(cmd, &mask)
	cmd.Flags().StringVarP(&limit, "limit", "l", "", "list only the hosts of this `pattern`")
	return cmd
}

// limitExactly is limit for hosts that will be worked on, where a misspelt name must neither drop a host nor let one in.
func (inv *inventory) limitExactly(limit string) ([]*model.Host, error) {
	terms, err := model.SplitLimit(limit)
	if err != nil {
		return nil, err
	}
	if limit != "" && len(terms) == 0 {
		return nil, fmt.Errorf("--limit %q names no host", limit)
	}
	selection, err := model.Select(inv.Inventory, terms)
	implicit := slices.IndexFunc(selection.Hosts, func(h *model.Host) bool { return len(h.Groups) == 0 })
	switch {
	case err != nil:
		return nil, err
	case len(inv.Hosts) == 0:
		return nil, errors.New("the inventory has no host")
	case len(selection.Unmatched) > 0:
		return nil, fmt.Errorf("--limit: the pattern %s matches no host or group%s", selection.Unmatched[0], inv.hint(selection.Unmatched[0]))
	case implicit >= 0:
		return nil, fmt.Errorf("--limit: the inventory has no host %s", selection.Hosts[implicit].Name)
	case len(selection.Hosts) == 0:
		return nil, fmt.Errorf("--limit %s leaves no host", limit)
	}
	return selection.Hosts, nil
}
