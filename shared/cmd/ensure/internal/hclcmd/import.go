package hclcmd

import (
	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
)

func newImport() *cobra.Command {
	var opts hclgen.ImportOptions
	cmd := &cobra.Command{
		Use:   "import PATH...",
		Short: "Write resources and import blocks for what is on disk",
		Long: `Print an ensure_dir, ensure_file or ensure_link resource, with its import block,
for each PATH and all that is under it. The first plan imports them and changes
nothing. Put the code in a root module: import blocks do not work in a child.`,
		Example: `  ensure hcl import /etc/nginx --exclude '*.key' > nginx.tf`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			code, warnings, err := hclgen.Import(paths, opts)
			if err != nil {
				return err
			}
			cli.Warn(cmd, warnings...)
			return printCode(cmd, code)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&opts.Exclude, "exclude", nil, "leave out what matches this `glob`; one with no / matches a name at any depth")
	flags.Int64Var(&opts.MaxSize, "max-size", hclgen.DefaultMaxSize, "leave out, with a warning, files of more `bytes` than this")
	flags.BoolVar(&opts.NoOwner, "no-owner", false, "leave owners and groups unmanaged")
	flags.BoolVar(&opts.NoImport, "no-import", false, "write no import blocks, as for a child module or another host")
	flags.BoolVar(&opts.ProviderBlocks, "provider-blocks", false, "also write required_providers")
	return cmd
}
