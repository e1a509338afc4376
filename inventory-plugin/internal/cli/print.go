package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
)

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

func writing(text []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	}
}

// printFindings is printList for items of which any one makes the exit code 3.
func printFindings[T fmt.Stringer](cmd *cobra.Command, asJSON bool, key string, items []T) error {
	if err := printList(cmd, asJSON, key, items); err != nil || len(items) == 0 {
		return err
	}
	return errFindings
}
