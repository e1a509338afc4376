package hostcmd

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/fleet"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
)

// writeStatus is that of a host on which a command that writes has succeeded.
func writeStatus(check, changed bool) fleet.Status {
	switch {
	case !changed:
		return fleet.Unchanged
	case check:
		return fleet.WouldChange
	}
	return fleet.Changed
}

func verdict(result engine.Result) string {
	if result.Changed {
		return "changed"
	}
	return "unchanged"
}

// printReport counts the resources only after a success.
func printReport(cmd *cobra.Command, report engine.Report, succeeded, listUnchanged bool) error {
	summary := report.Summary()
	if cli.WantsJSON(cmd) {
		return cli.PrintJSON(cmd, map[string]any{
			"changed": summary.Changed > 0, "failed": !succeeded, "summary": summary,
			"resources": append([]engine.Result{}, report.Resources...), "warnings": append([]string{}, report.Warnings...),
		})
	}
	var out strings.Builder
	for _, result := range report.Resources {
		if !listUnchanged && !result.Changed {
			continue
		}
		fmt.Fprintf(&out, "%-9s %s %s", verdict(result), result.Kind, oneLine(result.Path))
		if result.Key != "" {
			fmt.Fprintf(&out, " [%s]", oneLine(result.Key))
		}
		if result.Detail != "" {
			fmt.Fprintf(&out, ": %s", result.Detail)
		}
		for _, backup := range result.Backups {
			fmt.Fprintf(&out, " (backup %s)", backup)
		}
		out.WriteString("\n" + result.Diff)
	}
	if succeeded {
		fmt.Fprintf(&out, "unchanged=%d changed=%d\n", summary.Unchanged, summary.Changed)
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), out.String())
	return err
}

// oneLine quotes a path that would break its line or steer the terminal.
func oneLine(path string) string {
	if strings.ContainsFunc(path, unicode.IsControl) {
		return strconv.Quote(path)
	}
	return path
}
