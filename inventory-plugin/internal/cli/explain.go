package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/inspect"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/precedence"
)

func newExplain(calledAs string) *cobra.Command {
	in := readFlags{calledAs: calledAs}
	var (
		roleDirs []string
		mask     model.Mask
		asJSON   bool
	)
	cmd := &cobra.Command{
		Use:   "explain HOST [VARIABLE]",
		Short: "Show where a host's variables come from, and what they override",
		Long: `Show the value of each variable of a host, or of one, with the file and line
that set it. Below it is each value that it overrides, with the reason.`,
		Example: `  ensure-inventory explain web1 http_port -i inventory/
  ensure-inventory explain web1 -i inventory/ --role roles/nginx`,
		Args: argCount(1, 2),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			in.completing = true
			if inv, err := in.open(cmd); err == nil && len(args) == 0 {
				return model.HostNames(inv.Hosts), cobra.ShellCompDirectiveNoFileComp
			}
			return nil, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			inv, err := in.open(cmd)
			if err != nil {
				return err
			}
			steps, err := traceHost(cmd, inv, args[0], roleDirs)
			if err != nil {
				return err
			}
			variables := inspect.Explain(steps, inv.combiner(), mask)
			if len(args) == 2 {
				variables, err = pickVariable(variables, args[0], args[1])
				if err != nil {
					return err
				}
			}
			return printList(cmd, asJSON, "variables", variables)
		},
	}
	in.addSourceFlag(cmd)
	in.addVarsFlags(cmd)
	addSecretsFlag(cmd, &mask)
	cmd.Flags().StringArrayVar(&roleDirs, "role", nil, "also place the defaults and vars of the role in this `folder` (repeatable)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func traceHost(cmd *cobra.Command, inv *inventory, name string, roleDirs []string) ([]precedence.Step, error) {
	host, err := inv.oneHost(name)
	if err != nil {
		return nil, err
	}
	roles := make([]precedence.Role, len(roleDirs))
	for i, dir := range roleDirs {
		if err := requireFolder("--role", dir); err != nil {
			return nil, err
		}
		roles[i], err = inv.vars.LoadRole(dir)
		if err != nil {
			return nil, err
		}
	}
	if err := inv.load(cmd, []*model.Host{host}); err != nil {
		return nil, err
	}
	return inv.vars.Trace(host, roles), nil
}

func pickVariable(variables []inspect.Variable, host, name string) ([]inspect.Variable, error) {
	names := make([]string, len(variables))
	for i, v := range variables {
		names[i] = v.Name
	}
	i := slices.Index(names, name)
	if i < 0 {
		return nil, fmt.Errorf("nothing sets %s for %s%s", name, host, model.Hint(name, names))
	}
	return variables[i : i+1], nil
}
