// Command ensure is the engine's own command line.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/hclcmd"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/manifestcmd"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/yamlcmd"
)

var version = "0.0.0-dev"

func main() {
	root := &cobra.Command{Use: "ensure", Version: version, SilenceErrors: true, SilenceUsage: true}
	root.PersistentFlags().Bool("json", false, "print the result as JSON")
	root.AddCommand(manifestcmd.New(), hclcmd.New(), yamlcmd.New())
	if err := root.Execute(); err != nil {
		code := cli.Failed
		if !errors.As(err, &code) {
			fmt.Fprintln(os.Stderr, "ensure:", err)
		}
		os.Exit(int(code))
	}
}
