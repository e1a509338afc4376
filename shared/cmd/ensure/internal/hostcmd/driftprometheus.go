package hostcmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/fleet"
	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
)

// metrics holds the samples of each gauge, by its name.
type metrics map[string][]string

var gauges = []struct {
	name, help string
	fleetOnly  bool
}{
	{"ensure_host_checked", "1 if the host's claims were checked, else 0.", true},
	{"ensure_host_status", "One series for each host, with how its check ended.", true},
	{"ensure_tracked_paths", "Recorded paths that were checked.", false},
	{"ensure_drifted_paths", "Paths with a claim that no longer holds.", false},
	{"ensure_unchecked_paths", "Paths with a claim that could not be checked.", false},
	{"ensure_unmatched_filters", "Values of --manager and --path that match no claim.", false},
	{"ensure_drift", "One series for each finding.", false},
}

func driftPrometheus(cmd *cobra.Command, report drift.Report) error {
	m := metrics{}
	m.addReport(report)
	return m.print(cmd)
}

// fleetDriftPrometheus gives a host that was not checked no counts, as zeros would read as clean.
func fleetDriftPrometheus(cmd *cobra.Command, outcomes []driftOutcome) error {
	m := metrics{}
	var failures fleet.Groups
	for _, outcome := range outcomes {
		host := label("host", outcome.Host)
		m.add("ensure_host_status", 1, host, label("status", string(outcome.Status)))
		if wasChecked(outcome) {
			m.add("ensure_host_checked", 1, host)
			m.addReport(outcome.Value, host)
		} else {
			m.add("ensure_host_checked", 0, host)
		}
		if outcome.Err != nil {
			failures.Add(outcome.Host, cli.Explain(cmd, outcome.Err))
		}
	}
	cmd.PrintErr(failures.String()) // a metric has no room for the cause
	return m.print(cmd)
}

func (m metrics) addReport(report drift.Report, labels ...string) {
	m.add("ensure_tracked_paths", report.Tracked, labels...)
	m.add("ensure_drifted_paths", len(report.Paths(drift.Drifted)), labels...)
	m.add("ensure_unchecked_paths", len(report.Paths(drift.Unchecked)), labels...)
	m.add("ensure_unmatched_filters", len(report.Unmatched), labels...)
	for _, e := range report.Entries {
		finding := []string{label("path", e.Path), label("manager", e.Manager), label("kind", e.Kind), label("key", e.Key), label("status", e.Status)}
		m.add("ensure_drift", 1, slices.Concat(labels, finding)...)
	}
}

func (m metrics) add(name string, value int, labels ...string) {
	series := name
	if len(labels) > 0 {
		series += "{" + strings.Join(labels, ",") + "}"
	}
	m[name] = append(m[name], fmt.Sprintln(series, value))
}

// print gives each series once, as Prometheus refuses a file that repeats one.
func (m metrics) print(cmd *cobra.Command) error {
	var out strings.Builder
	for _, gauge := range gauges {
		samples := m[gauge.name]
		if gauge.fleetOnly && samples == nil {
			continue
		}
		slices.Sort(samples)
		fmt.Fprintf(&out, "# HELP %s %s\n# TYPE %[1]s gauge\n%[3]s", gauge.name, gauge.help, strings.Join(slices.Compact(samples), ""))
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), out.String())
	return err
}

var labelEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func label(name, value string) string {
	return name + `="` + labelEscaper.Replace(strings.ToValidUTF8(value, "\uFFFD")) + `"`
}
