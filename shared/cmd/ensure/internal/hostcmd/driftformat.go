package hostcmd

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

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
		if !d.Edited.IsZero() {
			findings = append(findings, fmt.Sprintf("%s: edited %s\n", oneLine(d.Path), d.Edited.Format(time.RFC3339)))
		}
		findings = append(findings, describeDiff(d))
	}
	cmd.PrintErr(strings.Join(notes, ""))
	_, err := fmt.Fprint(cmd.OutOrStdout(), strings.Join(findings, ""))
	cmd.PrintErrf("tracked=%d drifted=%d\n", report.Tracked, len(report.Paths(drift.Drifted)))
	return err
}

// fleetDriftText groups by finding, so that a host with a second fault still shares the entry of its first.
func fleetDriftText(cmd *cobra.Command, outcomes []driftOutcome) error {
	return fleet.PrintText(cmd, outcomes, func(outcome driftOutcome) (findings, notes []string) {
		report := outcome.Value
		findings, notes = describeDrift(report)
		// The time of an edit would part hosts that have the same one, so only JSON has it.
		for _, d := range report.Diffs {
			if d.Text != "" {
				findings = append(findings, describeDiff(d))
			}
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

// describeDiff names the path beside a remark, as a diff does in its header.
func describeDiff(d drift.Diff) string {
	if strings.HasPrefix(d.Text, "(") {
		return oneLine(d.Path) + ": " + d.Text
	}
	return d.Text
}

func unmatched(filter string) string {
	return "no recorded claim matches --" + filter + ", so nothing was checked for it"
}

// oneLine quotes a path that would break its line or steer the terminal.
func oneLine(path string) string {
	if strings.ContainsFunc(path, unicode.IsControl) {
		return strconv.Quote(path)
	}
	return path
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
