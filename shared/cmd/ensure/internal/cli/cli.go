// Package cli holds what the subcommands of ensure share.
package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/ensure-suite/terraform-provider-ensure/shared/lock"
)

// An Exit is an error that ends the program with its code and no message.
type Exit int

// The exit codes other than success.
const (
	Failed Exit = 1
	Locked Exit = 2
	// Differs means drift, lint findings, or a check that would change something.
	Differs Exit = 3
)

func (e Exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// IsLocked reports whether err ends the program with Locked.
func IsLocked(err error) bool {
	return errors.Is(err, lock.ErrHeld) || errors.Is(err, lock.ErrQueueTimeout)
}

// WantsJSON reports whether --json, which every command has, was given.
func WantsJSON(cmd *cobra.Command) bool {
	wanted, _ := cmd.Flags().GetBool("json")
	return wanted
}

// PrintJSON writes value to the command's stdout.
func PrintJSON(cmd *cobra.Command, value any) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// Warn writes each warning to the command's stderr.
func Warn(cmd *cobra.Command, warnings ...string) {
	for _, warning := range warnings {
		cmd.PrintErrln("warning:", warning)
	}
}

// Progress is one line on stderr that is rewritten as work goes on. It shows
// nothing unless stderr is a terminal.
type Progress struct{ terminal io.Writer }

// NewProgress returns the command's progress line.
func NewProgress(cmd *cobra.Command) Progress {
	if file, ok := cmd.ErrOrStderr().(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return Progress{file}
	}
	return Progress{io.Discard}
}

// Show replaces the line.
func (p Progress) Show(format string, args ...any) {
	_, _ = fmt.Fprintf(p.terminal, "\r\x1b[K%.79s", fmt.Sprintf(format, args...))
}

// Clear removes the line.
func (p Progress) Clear() { p.Show("") }

// Group returns a command that only holds subcommands. An unknown subcommand
// is an error, where cobra would print help and succeed.
func Group(use, short string, subcommands ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cmd.PrintErr(cmd.UsageString())
			return Failed
		},
	}
	group.AddCommand(subcommands...)
	return group
}
