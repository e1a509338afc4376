package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/convert"
)

func newConvert() *cobra.Command {
	var (
		in         input
		to, output string
	)
	cmd := &cobra.Command{
		Use:   "convert SOURCE...",
		Short: "Write an inventory as YAML or as INI",
		Long: `Write the sources as one YAML or INI file. The result is read back and compared
with the sources as diff does, and nothing is written unless they mean the same.
Comments are dropped and ranges are spelt out. group_vars and host_vars are not
touched, and apply to the result as before.`,
		Example: `  ensure-inventory convert hosts.ini --output hosts.yml
  ensure-inventory convert hosts.yml --to ini`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if in.sources = append(in.sources, args...); len(in.sources) == 0 {
				return fmt.Errorf("usage: %s", cmd.UseLine())
			}
			inv, err := in.readSources(cmd, in.sources)
			if err != nil {
				return err
			}
			inv.printWarnings(cmd)
			write := convert.ToYAML
			if to == "ini" || to == "" && (filepath.Ext(output) == ".ini" || !isYAML(output) && isYAML(in.sources[0])) {
				write = convert.ToINI
			}
			text, err := write(inv.Inventory, inv.combiner())
			if err != nil {
				return err
			}
			if output == "" {
				return writing(text)(cmd.OutOrStdout())
			}
			file, err := os.OpenFile(output, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
			if err != nil {
				return fmt.Errorf("--output: %w", err)
			}
			return errors.Join(writing(text)(file), file.Close())
		},
	}
	in.addSourceFlag(cmd)
	in.addReadFlags(cmd)
	addChoice(cmd, &to, "to", "the format (default: that of --output, else the one that the source is not in)", "yaml", "ini")
	cmd.Flags().StringVar(&output, "output", "", "write to this `file`, which must not exist")
	return cmd
}

func isYAML(path string) bool {
	return slices.Contains([]string{".yml", ".yaml", ".json"}, filepath.Ext(path))
}
