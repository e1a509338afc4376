package fleet

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
)

// Printed is what a command printed for one host.
type Printed struct{ stdout, stderr string }

// Capture calls run with a copy of cmd whose output is kept, so that a command
// that was written for one host can run on several at once.
func Capture(cmd *cobra.Command, run func(*cobra.Command)) Printed {
	var stdout, stderr bytes.Buffer
	own := *cmd
	own.SetOut(&stdout)
	own.SetErr(&stderr)
	run(&own)
	return Printed{stdout.String(), stderr.String()}
}

// PrintCaptured reports what a command printed for each host, as text or, under --json, as one document.
func PrintCaptured(cmd *cobra.Command, outcomes []Outcome[Printed]) error {
	if !cli.WantsJSON(cmd) {
		return PrintText(cmd, outcomes, func(outcome Outcome[Printed]) (results, remarks []string) {
			return []string{outcome.Value.stdout}, []string{outcome.Value.stderr}
		})
	}
	var remarks Groups
	for _, outcome := range outcomes {
		remarks.Add(outcome.Host, outcome.Value.stderr)
	}
	cmd.PrintErr(remarks.String())
	return PrintJSON(cmd, outcomes, func(outcome Outcome[Printed]) any {
		if strings.TrimSpace(outcome.Value.stdout) == "" {
			return nil
		}
		return json.RawMessage(outcome.Value.stdout)
	})
}
