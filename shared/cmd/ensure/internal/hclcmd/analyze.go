package hclcmd

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
)

// The widths to which cells are cut. JSON has the whole text.
const (
	codeWidth  = 32
	proseWidth = 72
)

func newAnalyze() *cobra.Command {
	var dialect hclgen.Dialect
	cmd := &cobra.Command{
		Use:   "analyze SOURCE",
		Short: "List a module's inputs, outputs, resources and providers",
		Long: `List the inputs, outputs, resources, module calls and required providers of the
module in the folder SOURCE. The tables cut long text short; --json has all of it.`,
		Example: `  ensure hcl analyze ./modules/instances
  ensure hcl analyze ./modules/instances --json | jq '.inputs[] | select(.required)'`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := hclgen.ReadModule(args[0], dialect)
			if err != nil {
				return err
			}
			cli.Warn(cmd, m.Warnings...)
			if cli.WantsJSON(cmd) {
				return cli.PrintJSON(cmd, m)
			}
			_, err = io.WriteString(cmd.OutOrStdout(), tables(m))
			return err
		},
	}
	dialectFlag(cmd, &dialect)
	return cmd
}

func tables(m *hclgen.Module) string {
	return table("inputs", "NAME\tTYPE\tDEFAULT\tNOTES\tDESCRIPTION", m.Variables, func(v hclgen.Variable) []string {
		value := cmp.Or(v.Default, "(hidden)")
		if v.Required {
			value = "(required)"
		}
		return []string{v.Name, cut(v.ShortType(), codeWidth), cut(value, codeWidth), notes(v.Sensitive, v.Ephemeral, v.Deprecated), cut(v.Description, proseWidth)}
	}) + table("outputs", "NAME\tNOTES\tDESCRIPTION", m.Outputs, func(o hclgen.Output) []string {
		return []string{o.Name, notes(o.Sensitive, o.Ephemeral, o.Deprecated), cut(o.Description, proseWidth)}
	}) + table("resources", "ADDRESS\tMODE", m.Resources, func(r hclgen.Resource) []string {
		return []string{r.Address, r.Mode}
	}) + table("modules", "NAME\tSOURCE\tVERSION", m.Calls, func(c hclgen.ModuleCall) []string {
		return []string{c.Name, c.Source, c.Version}
	}) + table("providers", "NAME\tSOURCE\tVERSION\tALIASES", m.Providers, func(p hclgen.Provider) []string {
		return []string{p.Name, p.Source, p.Version, strings.Join(p.Aliases, ", ")}
	})
}

func table[T any](title, header string, items []T, row func(T) []string) string {
	if len(items) == 0 {
		return title + ": none\n"
	}
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%s:\n  %s\n", title, header)
	for _, item := range items {
		cells := row(item)
		for i, cell := range cells {
			cells[i] = cmp.Or(oneLine(cell), "-")
		}
		fmt.Fprintf(w, "  %s\n", strings.Join(cells, "\t"))
	}
	_ = w.Flush() // a strings.Builder cannot fail
	return text.String()
}

func notes(sensitive, ephemeral bool, deprecated string) string {
	var words []string
	if sensitive {
		words = append(words, "sensitive")
	}
	if ephemeral {
		words = append(words, "ephemeral")
	}
	if deprecated != "" {
		words = append(words, "deprecated")
	}
	return strings.Join(words, ", ")
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

func cut(text string, width int) string {
	runes := []rune(oneLine(text))
	if len(runes) > width {
		return string(runes[:width-len("...")]) + "..."
	}
	return string(runes)
}
