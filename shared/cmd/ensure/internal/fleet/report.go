package fleet

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
)

// PrintText prints what describe says of each host, and why each failed, with
// the hosts of which the same is said as one entry. A summary ends it. Remarks go
// to stderr.
func PrintText[T any](cmd *cobra.Command, outcomes []Outcome[T], describe func(Outcome[T]) (results, remarks []string)) error {
	var found, failures, remarked Groups
	for _, outcome := range outcomes {
		results, remarks := describe(outcome)
		found.Add(outcome.Host, results...)
		remarked.Add(outcome.Host, remarks...)
		if outcome.Err != nil {
			label := outcome.Status.words() + ": "
			failures.Add(outcome.Host, label+strings.TrimPrefix(cli.Explain(cmd, outcome.Err), label))
		} else if outcome.Status == NoState {
			failures.Add(outcome.Host, outcome.Status.words())
		}
	}
	cmd.PrintErr(remarked.String())
	_, err := fmt.Fprint(cmd.OutOrStdout(), found.String(), failures.String(), summary(Statuses(outcomes)))
	return err
}

// PrintJSON prints each host's status, its error, and the result that describe gives unless that is nil.
func PrintJSON[T any](cmd *cobra.Command, outcomes []Outcome[T], describe func(Outcome[T]) any) error {
	type entry struct {
		Host   string `json:"host"`
		Status Status `json:"status"`
		Error  string `json:"error,omitempty"`
		Result any    `json:"result,omitempty"`
	}
	entries := make([]entry, len(outcomes))
	for i, outcome := range outcomes {
		entries[i] = entry{Host: outcome.Host, Status: outcome.Status, Result: describe(outcome)}
		if outcome.Err != nil {
			entries[i].Error = cli.Explain(cmd, outcome.Err)
		}
	}
	return cli.PrintJSON(cmd, map[string]any{"hosts": entries, "summary": tally(Statuses(outcomes))})
}

func tally(statuses []Status) map[Status]int {
	counts := map[Status]int{}
	for _, status := range statuses {
		counts[status]++
	}
	return counts
}

func summary(statuses []Status) string {
	counts := tally(statuses)
	var parts []string
	for _, status := range summaryOrder {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprint(counts[status], " ", status.words()))
		}
	}
	noun := "hosts"
	if len(statuses) == 1 {
		noun = "host"
	}
	return fmt.Sprintf("%d %s: %s\n", len(statuses), noun, strings.Join(parts, ", "))
}

func (s Status) words() string { return strings.ReplaceAll(string(s), "_", " ") }
