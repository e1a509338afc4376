package cli

import (
	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/inspect"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
)

func newDiff() *cobra.Command {
	in := readFlags{ownDirsOnly: true}
	var (
		mask   model.Mask
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Show the hosts, groups and variables that differ between two inventories",
		Long: `Compare two sources, each with its own group_vars and host_vars. Variables are
compared as each host ends up with them, so moving one without changing its
effect is no difference. It exits 3 if there is one.`,
		Example: `  ensure-inventory diff hosts.ini hosts.yml
  ensure-inventory diff ../main/inventory inventory --json`,
		Args: argCount(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			var sides [2]inspect.Side
			for i, path := range args {
				inv, err := in.openSources(cmd, []string{path})
				if err != nil {
					return err
				}
				if err := inv.load(cmd, inv.Hosts); err != nil {
					return err
				}
				sides[i] = inspect.Side{Inventory: inv.Inventory, Vars: inv.vars}
			}
			changes := inspect.Compare(sides[0], sides[1], mask)
			return printFindings(cmd, asJSON, "changes", changes)
		},
	}
	in.addVarsFlags(cmd)
	addSecretsFlag(cmd, &mask)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
