package hostcmd

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/fleet"
	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
)

// A driftOutcome is how the check ended on one host of a fleet.
type driftOutcome = fleet.Outcome[drift.Report]

// A driftFormat prints the report of one host, or those of a fleet.
type driftFormat struct {
	one  func(*cobra.Command, drift.Report) error
	many func(*cobra.Command, []driftOutcome) error
}

var driftFormats = map[string]driftFormat{
	"text":       {driftText, fleetDriftText},
	"json":       {driftJSON, fleetDriftJSON},
	"prometheus": {driftPrometheus, fleetDriftPrometheus},
	"junit":      {driftJUnit, fleetDriftJUnit},
}

func driftText(cmd *cobra.Command, report drift.Report) error {
	findings, notes := describeDrift(report)
	for _, d := range report.Diffs {
		findings = append(findings, describeDiff(d, []time.Time{d.Edited}))
	}
	cmd.PrintErr(strings.Join(notes, ""))
	_, err := fmt.Fprint(cmd.OutOrStdout(), strings.Join(findings, ""))
	cmd.PrintErrf("tracked=%d drifted=%d\n", report.Tracked, len(report.Paths(drift.Drifted)))
	return err
}

// fleetDriftText groups by finding, so that a host with a second fault still shares the entry of its first.
func fleetDriftText(cmd *cobra.Command, outcomes []driftOutcome) error {
	// Hosts that have the same edit share an entry, whenever each got it.
	type edit struct{ path, text string }
	times := map[edit][]time.Time{}
	for _, outcome := range outcomes {
		for _, d := range outcome.Value.Diffs {
			times[edit{d.Path, d.Text}] = append(times[edit{d.Path, d.Text}], d.Edited)
		}
	}
	return fleet.PrintText(cmd, outcomes, func(outcome driftOutcome) (findings, notes []string) {
		report := outcome.Value
		findings, notes = describeDrift(report)
		for _, d := range report.Diffs {
			findings = append(findings, describeDiff(d, times[edit{d.Path, d.Text}]))
		}
		for _, filter := range report.Unmatched {
			findings = append(findings, unmatched(filter))
		}
		return findings, notes
	})
}

func describeDrift(report drift.Report) (findings, notes []string) {
	for _, entry := range report.Entries {
		line := oneLine(entry.Path) + ": " + reason(entry) + "\n"
		if entry.Status == drift.Noted {
			notes = append(notes, "note: "+line)
		} else {
			findings = append(findings, line)
		}
	}
	return findings, notes
}

// describeDiff takes the times at which the edit was made, on one host or several.
func describeDiff(d drift.Diff, times []time.Time) string {
	path, text := oneLine(d.Path), d.Text
	if strings.HasPrefix(text, "(") { // a remark, which has no header to name the path
		text = path + ": " + text
	}
	if d.Edited.IsZero() {
		return text
	}
	times = slices.DeleteFunc(slices.Clone(times), time.Time.IsZero)
	first, last := slices.MinFunc(times, time.Time.Compare).Format(time.RFC3339), slices.MaxFunc(times, time.Time.Compare).Format(time.RFC3339)
	if first == last {
		return fmt.Sprintf("%s: edited %s\n%s", path, first, text)
	}
	return fmt.Sprintf("%s: edited between %s and %s\n%s", path, first, last, text)
}

func unmatched(filter string) string {
	return "no recorded claim matches --" + filter + ", so nothing was checked for it"
}

func reason(entry drift.Entry) string {
	text := entry.Reason
	if entry.Status == drift.Unchecked {
		text = "not checked: " + text
	}
	if entry.Manager != "" {
		text += " (" + entry.Manager + ")"
	}
	return text
}

func driftJSON(cmd *cobra.Command, report drift.Report) error {
	return cli.PrintJSON(cmd, driftDocument(report))
}

func fleetDriftJSON(cmd *cobra.Command, outcomes []driftOutcome) error {
	return fleet.PrintJSON(cmd, outcomes, func(outcome driftOutcome) any {
		if !wasChecked(outcome) {
			return nil
		}
		return driftDocument(outcome.Value)
	})
}

func driftDocument(report drift.Report) any {
	paths := report.Paths(drift.Drifted)
	return struct {
		Drifted bool     `json:"drifted"`
		Paths   []string `json:"paths"`
		drift.Report
	}{len(paths) > 0, paths, report}
}

// wasChecked reports whether a host has a report. One that has none must not read as free of drift.
func wasChecked(outcome driftOutcome) bool {
	return outcome.Err == nil && outcome.Status != fleet.NoState
}
