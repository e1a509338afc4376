package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/inspect"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
)

func newReport(calledAs string) *cobra.Command {
	in := readFlags{calledAs: calledAs}
	var (
		columns []string
		limit   string
		mask    model.Mask
		asJSON  bool
		format  = "table"
	)
	cmd := &cobra.Command{
		Use:   "report [SOURCE]...",
		Short: "List the hosts of each group as a table, CSV or JSON",
		Long:  "List the hosts of each group, those of its children included, with a column for\neach chosen variable.",
		Example: `  ensure-inventory report inventory/
  ensure-inventory report -i terraform.tfstate --var tf_instance_type --format csv`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if asJSON && format == "csv" {
				return errors.New("--json and --format csv contradict each other")
			}
			in.sources = append(in.sources, args...)
			inv, err := in.open(cmd)
			if err != nil {
				return err
			}
			hosts, err := inv.limit(cmd, limit)
			if err != nil {
				return err
			}
			if err := inv.load(cmd, hosts); err != nil {
				return err
			}
			switch r := inspect.NewReport(inv.Inventory, hosts, inv.vars, columns, mask); {
			case asJSON || format == "json":
				return printJSON(cmd, r)
			case format == "csv":
				return r.WriteCSV(cmd.OutOrStdout())
			default:
				return r.WriteTable(cmd.OutOrStdout())
			}
		},
	}
	in.addSourceFlag(cmd)
	in.addVarsFlags(cmd)
	addSecretsFlag(cmd, &mask)
	addChoice(cmd, &format, "format", "the format", "table", "csv", "json")
	cmd.Flags().BoolVar(&asJSON, "json", false, "the same as --format json")
	cmd.Flags().StringSliceVar(&columns, "var", []string{"ansible_host"}, "the `variables` to show, separated by commas")
	cmd.Flags().StringVarP(&limit, "limit", "l", "", "list only the hosts of this `pattern`")
	return cmd
}
