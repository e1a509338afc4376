// Package root joins the subcommands into the command ensure.
package root

import (
	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/hclcmd"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/hostcmd"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/manifestcmd"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/yamlcmd"
)

// New returns the command. It prints no error itself. The command that ran has
// SilenceUsage set unless the fault was in its flags or arguments.
func New(version string) *cobra.Command {
	root := &cobra.Command{
		Use:   "ensure",
		Short: "Check before changing, record who wrote what, and find drift",
		Long: `ensure keeps files, services and Kubernetes objects as you say. It looks before
it writes, records what it wrote and for whom, and finds what has drifted since.
The Terraform provider and the Ansible collection share its engine and its state.

Exit codes: 0 success, 1 error, 2 locked, 3 drift, findings, or --check would change.`,
		Example: `  ensure line /etc/ssh/sshd_config 'PermitRootLogin no' --key PermitRootLogin --diff
  ensure apply app.yml --check
  ensure drift --diff
  ensure repair
  ensure lock run -- terraform apply`,
		Version:          version,
		SilenceErrors:    true,
		PersistentPreRun: func(cmd *cobra.Command, _ []string) { cmd.SilenceUsage = true },
	}
	root.SilenceUsage = true
	root.SetVersionTemplate("ensure {{.Version}}\n")
	root.PersistentFlags().Bool("json", false, "print the result as JSON")
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"One resource:", hostcmd.Kinds()},
		{"A host:", hostcmd.Commands()},
		{"Kubernetes, HCL and YAML:", []*cobra.Command{manifestcmd.New(), hclcmd.New(), yamlcmd.New()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	guardArguments(root)
	groupFlagsInHelp(root)
	return root
}
