package hostcmd

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
)

var driftFormats = map[string]func(*cobra.Command, drift.Report) error{
	"text": driftText, "json": driftJSON, "prometheus": driftPrometheus, "junit": driftJUnit,
}

func driftText(cmd *cobra.Command, report drift.Report) error {
	var out strings.Builder
	for _, entry := range report.Entries {
		switch line := oneLine(entry.Path) + ": " + reason(entry); entry.Status {
		case drift.Noted:
			cmd.PrintErrln("note:", line)
		default:
			out.WriteString(line + "\n")
		}
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), out.String())
	cmd.PrintErrf("tracked=%d drifted=%d\n", report.Tracked, len(report.Paths(drift.Drifted)))
	return err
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
	paths := report.Paths(drift.Drifted)
	return cli.PrintJSON(cmd, struct {
		Drifted bool     `json:"drifted"`
		Paths   []string `json:"paths"`
		drift.Report
	}{len(paths) > 0, paths, report})
}

var labelEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func driftPrometheus(cmd *cobra.Command, report drift.Report) error {
	var out strings.Builder
	gauge := func(name, help string, samples ...string) {
		fmt.Fprintf(&out, "# HELP %s %s\n# TYPE %[1]s gauge\n", name, help)
		for _, sample := range samples {
			out.WriteString(name + sample + "\n")
		}
	}
	var findings []string
	for _, e := range report.Entries {
		findings = append(findings, fmt.Sprintf(`{path="%s",manager="%s",kind="%s",key="%s",status="%s"} 1`,
			label(e.Path), label(e.Manager), label(e.Kind), label(e.Key), e.Status))
	}
	slices.Sort(findings)
	gauge("ensure_tracked_paths", "Recorded paths that were checked.", fmt.Sprint(" ", report.Tracked))
	gauge("ensure_drifted_paths", "Paths with a claim that no longer holds.", fmt.Sprint(" ", len(report.Paths(drift.Drifted))))
	gauge("ensure_unchecked_paths", "Paths with a claim that could not be checked.", fmt.Sprint(" ", len(report.Paths(drift.Unchecked))))
	gauge("ensure_unmatched_filters", "Values of --manager and --path that match no claim.", fmt.Sprint(" ", len(report.Unmatched)))
	gauge("ensure_drift", "One series for each finding.", slices.Compact(findings)...)
	_, err := fmt.Fprint(cmd.OutOrStdout(), out.String())
	return err
}

func label(value string) string { return labelEscaper.Replace(strings.ToValidUTF8(value, "\uFFFD")) }

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Note    string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
}

// driftJUnit writes a case for each finding, and one for the check itself, as
// CI systems take a report with no case for a failure.
func driftJUnit(cmd *cobra.Command, report drift.Report) error {
	suite := junitSuite{Name: "ensure drift", Cases: []junitCase{
		{Name: "drift was checked", Class: "ensure.drift", Note: fmt.Sprintf("tracked=%d", report.Tracked)},
	}}
	for _, entry := range report.Entries {
		c := junitCase{Name: strings.TrimSpace(entry.Path + " " + entry.Key), Class: "ensure.drift"}
		switch entry.Status {
		case drift.Drifted:
			c.Failure = &junitProblem{reason(entry)}
			suite.Failures++
		case drift.Unchecked:
			c.Error = &junitProblem{reason(entry)}
			suite.Errors++
		default:
			c.Note = reason(entry)
		}
		suite.Cases = append(suite.Cases, c)
	}
	for _, filter := range report.Unmatched {
		suite.Cases = append(suite.Cases, junitCase{Name: filter, Class: "ensure.drift", Error: &junitProblem{"no recorded claim matches"}})
		suite.Errors++
	}
	suite.Tests = len(suite.Cases)
	data, err := xml.MarshalIndent(suite, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s%s\n", xml.Header, data)
	}
	return err
}
