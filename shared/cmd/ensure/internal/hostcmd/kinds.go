package hostcmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/fleet"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// Kinds returns a command for each kind.
func Kinds() (commands []*cobra.Command) {
	for _, definition := range kind.Definitions() {
		commands = append(commands, kindCommand(definition))
	}
	return commands
}

// A typedSpec has a value of any type, which an argument can give only as text.
type typedSpec interface{ TypeArgument() error }

func kindCommand(d kind.Definition) *cobra.Command {
	cmd := &cobra.Command{
		Use: d.Name + " " + d.Usage, Short: d.Summary, Example: "  " + strings.Join(d.Examples, "\n  "),
		Long: d.Summary + ". Prints changed or unchanged.",
		Args: argumentCount(d),
	}
	options := cli.AddOptions(cmd, slices.DeleteFunc(kind.New(d.Name).Options(), func(o option.Option) bool {
		return o.Name == "state" || slices.Contains(d.Arguments, o.Name)
	}))
	for i, word := range strings.Fields(d.Usage) {
		cli.Offer(cmd, d.Arguments[i], strings.Trim(word, "[]."))
	}
	absent := addAbsent(cmd, d)
	piped := new(bool)
	if d.Secret {
		piped = cmd.Flags().Bool("stdin", false, fmt.Sprintf("read %s from standard input, which keeps it out of the process list", strings.ToUpper(d.Text)))
	}
	request, host := addRequestFlags(cmd), addFleetFlags(cmd, fewAtOnce)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		values := options.Values()
		values["kind"] = cmd.Name()
		addArguments(values, d, args)
		if *absent {
			values["state"] = kind.Absent
		}
		if *piped {
			if err := readStdin(d, cmd.InOrStdin(), values); err != nil {
				return err
			}
		}
		spec, err := kind.Decode(values)
		if typed, ok := spec.(typedSpec); ok && err == nil && !*piped {
			err = typed.TypeArgument()
		}
		if err != nil {
			return err
		}
		request.Specs = kind.List{spec}
		return host.onHosts(cmd, func(ctx context.Context, cmd *cobra.Command, host engine.Host) (fleet.Status, error) {
			report, err := host.Apply(ctx, *request)
			cli.Advise(cmd, report.Warnings, report.Advice)
			if err != nil {
				return fleet.Failed, err
			}
			return writeStatus(request.Check, report.Summary().Changed > 0), printSingle(cmd, report.Resources[0])
		})
	}
	return cmd
}

// maxInput bounds an apply file and what --stdin reads.
const maxInput = 64 << 20

func readInput(r io.Reader, name string) ([]byte, error) {
	data, err := input.Read(r, name, maxInput)
	if errors.Is(err, input.ErrTooLarge) {
		return nil, fmt.Errorf("%w; give large files as a source", err)
	}
	return data, err
}

func readStdin(d kind.Definition, stdin io.Reader, values map[string]any) error {
	if values[d.Text] != nil {
		return fmt.Errorf("give %s or --stdin, not both", strings.ToUpper(d.Text))
	}
	data, err := readInput(stdin, "standard input")
	text := string(data)
	if _, typed := kind.New(d.Name).(typedSpec); d.OneLine || typed && strings.Count(text, "\n") == 1 {
		text = strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
	}
	values[d.Text] = text
	return err
}

// printSingle keeps stdout to the one word that scripts test.
func printSingle(cmd *cobra.Command, result engine.Result) error {
	if cli.WantsJSON(cmd) {
		return cli.PrintJSON(cmd, result)
	}
	if result.Output != nil {
		cmd.PrintErr(result.Output.Stdout, result.Output.Stderr)
	}
	if len(result.Replaced)+len(result.Effects) > 0 && result.Diff == "" {
		cmd.PrintErrf("%s: %s\n", result.Path, result.Detail)
	}
	for _, backup := range result.Backups {
		cmd.PrintErrln("backup:", backup)
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s%s\n", result.Diff, verdict(result))
	return err
}
