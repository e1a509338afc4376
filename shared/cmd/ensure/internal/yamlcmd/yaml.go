// Package yamlcmd is `ensure yaml`.
package yamlcmd

import (
	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
)

// New returns the command.
func New() *cobra.Command { return cli.Group("yaml", "") }
