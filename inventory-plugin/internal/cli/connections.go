package cli

import (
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
		Args:    argCount(0, 0),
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
