package hostcmd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/fleet"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
)

func addMendingFlags(cmd *cobra.Command, m *engine.Mending) *hostFlags {
	addPreviewFlags(cmd, &m.Check, &m.Diff)
	cmd.Flags().StringVar(&m.Validate, "validate", "", "the `COMMAND` that must accept each file that was written under a validator, such as 'sshd -t -f %s'")
	return addFleetFlags(cmd, fewAtOnce)
}

// printMended takes the word for a path that was put right. It prints
// what was done before an error too.
func printMended(cmd *cobra.Command, word string, check bool, report engine.Report, err error) (fleet.Status, error) {
	cli.Advise(cmd, report.Warnings, report.Advice)
	if err != nil && report.Summary().Changed == 0 {
		return fleet.Failed, err
	}
	status := writeStatus(check, report.Summary().Changed > 0)
	left := len(slices.DeleteFunc(slices.Clone(report.Resources), func(r engine.Result) bool { return r.Failure == "" }))
	if left > 0 || err != nil {
		status = fleet.Failed
	}
	if cli.WantsJSON(cmd) {
		return status, cmp.Or(err, printReport(cmd, report, status != fleet.Failed, true))
	}
	if check {
		word = "would be " + word
	}
	var out strings.Builder
	for _, result := range report.Resources {
		if result.Failure == "" {
			fmt.Fprintf(&out, "%s %s: %s\n%s", word, oneLine(result.Path), result.Detail, result.Diff)
			continue
		}
		why := strings.TrimPrefix(result.Detail+"; "+cli.Spell(cmd, result.Failure, report.Advice), "; ")
		fmt.Fprintf(&out, "left %s: %s\n", oneLine(result.Path), why)
	}
	fmt.Fprintf(&out, "changed=%d left=%d\n", len(report.Resources)-left, left)
	_, printErr := fmt.Fprint(cmd.OutOrStdout(), out.String())
	return status, cmp.Or(err, printErr)
}
