// Package cli is the command line of ensure-inventory.
package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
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

// canonicalFlag accepts the other spellings that ansible-inventory has.
func canonicalFlag(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	switch name {
	case "inventory-file":
		return "inventory"
	case "vault-pass-file":
		return "vault-password-file"
	case "ask-vault-pass":
		return "ask-vault-password"
	}
	return pflag.NormalizedName(name)
}

// choice is a flag that takes one of a few words.
type choice struct {
	chosen  *string
	options []string
}

func (c choice) String() string { return *c.chosen }
func (c choice) Type() string   { return strings.Join(c.options, "|") }

func (c choice) Set(word string) error {
	if !slices.Contains(c.options, word) {
		return fmt.Errorf("expected one of %s", strings.Join(c.options, ", "))
	}
	*c.chosen = word
	return nil
}

func addChoice(cmd *cobra.Command, chosen *string, name, usage string, options ...string) {
	cmd.Flags().Var(choice{chosen, options}, name, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(options, cobra.ShellCompDirectiveNoFileComp)))
}

// expect checks the number of arguments, and shows the usage line if it is wrong.
func expect(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}

// printList prints a line an item, or one JSON object with the items under key.
func printList[T fmt.Stringer](cmd *cobra.Command, asJSON bool, key string, items []T) error {
	if asJSON {
		return printJSON(cmd, map[string][]T{key: append([]T{}, items...)})
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	for _, item := range items {
		fmt.Fprintln(out, strings.TrimSuffix(item.String(), "\n"))
	}
	return out.Flush()
}

func printJSON(cmd *cobra.Command, v any) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

func warn(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintf(cmd.ErrOrStderr(), "warning: "+format+"\n", args...)
}
