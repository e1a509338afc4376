package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/inspect"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
)

// conversion is what convert --json prints.
type conversion struct {
	Format string `json:"format"`
	Text   string `json:"text,omitempty"`
	Output string `json:"output,omitempty"`
}

func newConvert() *cobra.Command {
	var (
		in         readFlags
		to, output string
		asJSON     bool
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
			in.sources = append(in.sources, args...)
			if len(in.sources) == 0 {
				return fmt.Errorf("usage: %s", cmd.UseLine())
			}
			inv, err := in.readSources(cmd, in.sources)
			if err != nil {
				return err
			}
			inv.printWarnings(cmd)
			write, result := inspect.ToYAML, conversion{Format: "yaml", Output: output}
			if to == "ini" || to == "" && (filepath.Ext(output) == ".ini" || !isYAML(output) && isYAML(in.sources[0])) {
				write, result.Format = inspect.ToINI, "ini"
			}
			text, err := write(inv.Inventory, inv.combiner())
			if err != nil {
				return err
			}
			if output == "" {
				result.Text = string(text)
			} else if err := createFile(output, text, fromVault(inv.Inventory)); err != nil {
				return fmt.Errorf("--output: %w", err)
			}
			if asJSON {
				return printJSON(cmd, result)
			}
			_, err = io.WriteString(cmd.OutOrStdout(), result.Text)
			return err
		},
	}
	in.addSourceFlag(cmd)
	in.addReadFlags(cmd)
	addChoice(cmd, &to, "to", "the format (default: that of --output, else the one that the source is not in)", "yaml", "ini")
	cmd.Flags().StringVar(&output, "output", "", "write to this `file`, which must not exist")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON: the format, and the text or the file that holds it")
	return cmd
}

// createFile writes a new file whole, or leaves none.
func createFile(path string, text []byte, private bool) error {
	mode := os.FileMode(0o666)
	if private {
		mode = 0o600
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if err := errors.Join(writing(text)(file), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// fromVault reports whether any variable was read from a source that is a vault.
func fromVault(inv *model.Inventory) bool {
	encrypted := func(v *model.Var) bool { return v.Origin.Encrypted }
	return slices.ContainsFunc(inv.Hosts, func(h *model.Host) bool { return slices.ContainsFunc(h.Vars, encrypted) }) ||
		slices.ContainsFunc(inv.Groups, func(g *model.Group) bool { return slices.ContainsFunc(g.Vars, encrypted) })
}

func isYAML(path string) bool {
	return slices.Contains([]string{".yml", ".yaml", ".json"}, filepath.Ext(path))
}
