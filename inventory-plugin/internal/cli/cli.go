// Package cli is the command line of ensure-inventory.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
)

// errFindings ends a command that has printed findings or differences.
var errFindings = errors.New("there are findings")

// Run runs a command line, whose first word is the path by which the program was called, and returns its exit code.
func Run(ctx context.Context, version string, args []string, stdout, stderr io.Writer) int {
	root := newQuery(args[0])
	root.Version = version
	root.SetVersionTemplate("ensure-inventory {{.Version}}\n")
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetArgs(args[1:])
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SetGlobalNormalizationFunc(canonicalFlag)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee `%s --help`", err, cmd.CommandPath())
	})
	// After --graph, a word such as report is the name of a group.
	if !slices.Contains(args[1:], "--graph") {
		root.AddCommand(newInit(args[0]), newExplain(args[0]), newLint(args[0]), newReport(args[0]), newConnections(args[0]), newDiff(), newConvert())
	}
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, errFindings):
		return 3
	default:
		fmt.Fprintln(stderr, "ensure-inventory:", err)
		return 1
	}
}

// argCount checks the number of arguments, and shows the usage line if it is wrong.
func argCount(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}
