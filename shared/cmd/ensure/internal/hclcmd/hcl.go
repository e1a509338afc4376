// Package hclcmd is `ensure hcl`.
package hclcmd

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
)

// New returns the command.
func New() *cobra.Command {
	return cli.Group("hcl", "Write Terraform code for a module, or for what already exists", newModule(), newAnalyze(), newImport(), newManifest())
}

func dialectFlag(cmd *cobra.Command, dialect *hclgen.Dialect) {
	cmd.Flags().StringVar((*string)(dialect), "dialect", "",
		"read the files that this `tool` reads: terraform or opentofu (default: terraform, unless all are .tofu files)")
}

func printCode(cmd *cobra.Command, code string) error {
	if cli.WantsJSON(cmd) {
		return cli.PrintJSON(cmd, map[string]string{"hcl": code})
	}
	_, err := io.WriteString(cmd.OutOrStdout(), code)
	return err
}
