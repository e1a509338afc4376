package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/render"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/source"
)

func newInit(calledAs string) *cobra.Command {
	var (
		in     readFlags
		dir    string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "init [SOURCE]...",
		Short: "Set up the inventory script beside an inventory",
		Long: `Check the sources, then write .ensure-inventory.yml and a link named
ensure-inventory beside their group_vars and host_vars. Give that link to
Ansible with -i. No existing file is replaced.

With no sources, it makes only the link, for a config that is already there.`,
		Example: `  ensure-inventory init inventory/hosts.ini infra/
  ansible-playbook -i inventory/ensure-inventory site.yml`,
		RunE: func(cmd *cobra.Command, args []string) error {
			in.sources = append(in.sources, args...)
			program, err := filepath.Abs(calledPath(calledAs))
			if err != nil {
				return err
			}
			var changed bool
			switch {
			case len(in.sources) > 0:
				dir, changed, err = install(cmd, &in, dir, program)
			case existing(filepath.Join(dir, source.ConfigName)) != nil:
				changed, err = linkScript(dir, program)
			default:
				err = fmt.Errorf("expected sources, or a folder that already has %s", source.ConfigName)
			}
			if err != nil {
				return err
			}
			return printSetup(cmd, dir, changed, asJSON)
		},
	}
	in.addSourceFlag(cmd)
	in.addReadFlags(cmd)
	cmd.Flags().StringVar(&dir, "dir", "", "the `folder` to set up (default: that of the sources)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// install checks the sources before it writes anything. It chooses the folder if dir is "".
func install(cmd *cobra.Command, in *readFlags, dir, program string) (chosen string, changed bool, err error) {
	inv, err := in.readSources(cmd, in.sources)
	if err != nil {
		return "", false, err
	}
	inv.printWarnings(cmd)
	if _, err := render.Script(inv.Inventory, inv.combiner()); err != nil {
		return "", false, err
	}
	if dir == "" {
		dir, err = scriptFolder(inv.Dirs)
	} else {
		err = requireFolder("--dir", dir)
	}
	if err != nil {
		return "", false, err
	}
	changed, err = installScript(dir, program, in.sources, in.workspace)
	return dir, changed, err
}

func printSetup(cmd *cobra.Command, dir string, changed, asJSON bool) error {
	script, configPath := filepath.Join(dir, scriptName), filepath.Join(dir, source.ConfigName)
	if asJSON {
		return printJSON(cmd, map[string]any{"changed": changed, "script": script, "config": configPath})
	}
	verb := "Already set up:"
	if changed {
		verb = "Set up"
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), `%s %s and %s

Use it with:
  ansible-playbook -i %[2]s PLAYBOOK

Ansible carries on with no hosts when a script fails. To make it stop, add to ansible.cfg:
  [inventory]
  any_unparsed_is_failed = true
`, verb, script, configPath)
	return err
}
