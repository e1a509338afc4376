package hclcmd

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/hostcmd"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
)

type importFlags struct {
	hclgen.ImportOptions
	host hostcmd.Reader
}

func newImport() *cobra.Command {
	var f importFlags
	cmd := &cobra.Command{
		Use:   "import PATH...",
		Short: "Write resources and import blocks for what is on disk",
		Long: `Print an ensure_dir, ensure_file or ensure_link resource, with its import block,
for each PATH and all that is under it. The first plan imports them and changes
nothing. Put the code in a root module: import blocks do not work in a child.

A file's content goes into the code, unless --source-dir names a folder to copy
it to. A file that has a sensitive claim is left out, with a warning.`,
		Example: `  ensure hcl import /etc/nginx --exclude '*.key' > nginx.tf
  ensure hcl import /srv/www --ssh web1 --source-dir files --tree > www.tf`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.Exclude, "exclude", nil, "leave out what matches this `glob`; one with no / matches a name at any depth")
	flags.Int64Var(&f.MaxSize, "max-size", 0, "leave out, with a warning, files of more `bytes` than this (default: 1 MiB, or no limit with --source-dir)")
	flags.BoolVar(&f.NoOwner, "no-owner", false, "leave owners and groups unmanaged")
	flags.BoolVar(&f.NoImport, "no-import", false, "write no import blocks, as for a child module or another host")
	flags.BoolVar(&f.ProviderBlocks, "provider-blocks", false, "also write required_providers")
	flags.StringVar(&f.SourceDir, "source-dir", "", "copy the files to this `folder`, and write source instead of their content")
	flags.BoolVar(&f.Tree, "tree", false, "with --source-dir, write one ensure_tree for each PATH that is a folder")
	f.host = hostcmd.AddReaderFlags(cmd)
	return cmd
}

func (f *importFlags) run(cmd *cobra.Command, paths []string) error {
	if f.SourceDir == "" && (f.Tree || cmd.Flags().Changed("source-dir")) {
		return errors.New("expected --source-dir FOLDER, to which the files are copied")
	}
	return f.host.With(cmd, func(ctx context.Context, host engine.Host, target remote.Target) error {
		f.SSH = sshAttribute(target)
		code, warnings, err := hclgen.ImportFrom(ctx, host.(hclgen.ImportHost), paths, f.ImportOptions)
		if err != nil {
			return err
		}
		cli.Warn(cmd, warnings...)
		return printCode(cmd, code)
	})
}

// Both kinds of host can be imported from.
var _, _ hclgen.ImportHost = (*engine.Engine)(nil), (*remote.Host)(nil)

// sshAttribute returns the settings by which Terraform reaches the same host as
// the same user. It holds no key or password.
func sshAttribute(target remote.Target) map[string]any {
	if target.Host == "" {
		return nil
	}
	ssh := map[string]any{"host": target.Host}
	if target.User != "" {
		ssh["user"] = target.User
	}
	if target.Port != 0 {
		ssh["port"] = int(target.Port)
	}
	if target.ConfigFile != "" {
		ssh["config_file"] = filepath.Clean(target.ConfigFile)
	}
	if target.Sudo {
		ssh["sudo"] = true
	}
	return ssh
}
