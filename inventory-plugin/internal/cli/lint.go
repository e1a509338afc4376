package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/inspect"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
)

func newLint(calledAs string) *cobra.Command {
	in := readFlags{calledAs: calledAs, lint: true}
	var (
		ignored []string
		asJSON  bool
		rules   []string
	)
	for _, rule := range model.Rules {
		rules = append(rules, string(rule))
	}
	cmd := &cobra.Command{
		Use:   "lint [SOURCE]...",
		Short: "Find what Ansible accepts, but you probably did not mean",
		Long: `Find empty and misspelt groups, vars files that are never read, priorities that
decide nothing, values that change type, and secrets in plain text.
It exits 3 if there is a finding. It never prints a secret.

Rules:
  ` + strings.Join(rules, "\n  "),
		Example: `  ensure-inventory lint inventory/
  ensure-inventory lint -i hosts.ini --ignore empty-group --json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, name := range ignored {
				if !slices.Contains(rules, name) {
					return fmt.Errorf("--ignore: there is no rule %s%s", name, model.Hint(name, rules))
				}
			}
			in.sources = append(in.sources, args...)
			findings, err := lintSources(cmd, &in)
			if err != nil {
				return err
			}
			findings = slices.DeleteFunc(findings, func(f model.Finding) bool { return slices.Contains(ignored, string(f.Rule)) })
			return printFindings(cmd, asJSON, "findings", findings)
		},
	}
	in.addSourceFlag(cmd)
	in.addVarsFlags(cmd)
	cmd.Flags().StringSliceVar(&ignored, "ignore", nil, "`rules` to leave out, separated by commas")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("ignore", cobra.FixedCompletions(rules, cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

// lintSources lints all that can be read, so that it works in a pipeline that has no vault password.
func lintSources(cmd *cobra.Command, in *readFlags) ([]model.Finding, error) {
	inv, err := in.open(cmd)
	if err != nil {
		return nil, err
	}
	if err := inv.vars.Load(inv.Hosts, inv.Groups...); err != nil {
		return nil, err
	}
	if in.undecrypted > 0 {
		warn(cmd, "vault files not checked, for want of a password: %d", in.undecrypted)
	}
	return inspect.Lint(inv.Loaded, inv.vars, in.undecrypted+in.skipped == 0)
}
