package hostcmd

import (
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Suites  []junitSuite
}

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Host     string      `xml:"hostname,attr,omitempty"`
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
	Skipped *junitProblem `xml:"skipped"`
	Note    string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
}

// checkCase is in every suite, as CI systems take a report with no case for a failure.
const checkCase = "drift was checked"

func driftJUnit(cmd *cobra.Command, report drift.Report) error {
	return printXML(cmd, newJUnitSuite(report, "ensure.drift"))
}

// fleetDriftJUnit writes a suite for each host. The host is in each case's class too, since CI systems merge cases by class and name.
func fleetDriftJUnit(cmd *cobra.Command, outcomes []driftOutcome) error {
	var all junitSuites
	for _, outcome := range outcomes {
		suite := newJUnitSuite(outcome.Value, "ensure.drift."+outcome.Host)
		suite.Name, suite.Host = suite.Name+" on "+outcome.Host, outcome.Host
		switch check := &suite.Cases[0]; {
		case outcome.Err != nil:
			check.Note, check.Error = "", &junitProblem{string(outcome.Status) + ": " + cli.Explain(cmd, outcome.Err)}
			suite.Errors++
		case !wasChecked(outcome):
			check.Note, check.Skipped = "", &junitProblem{string(outcome.Status)}
		}
		all.Suites = append(all.Suites, suite)
	}
	return printXML(cmd, all)
}

// newJUnitSuite has a case for the check itself, and then one for each finding.
func newJUnitSuite(report drift.Report, class string) junitSuite {
	suite := junitSuite{Name: "ensure drift", Cases: []junitCase{
		{Name: checkCase, Class: class, Note: fmt.Sprintf("tracked=%d", report.Tracked)},
	}}
	for _, entry := range report.Entries {
		c := junitCase{Name: strings.TrimSpace(entry.Path + " " + entry.Key), Class: class}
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
		suite.Cases = append(suite.Cases, junitCase{Name: filter, Class: class, Error: &junitProblem{"no recorded claim matches"}})
		suite.Errors++
	}
	suite.Tests = len(suite.Cases)
	return suite
}

func printXML(cmd *cobra.Command, document any) error {
	data, err := xml.MarshalIndent(document, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s%s\n", xml.Header, data)
	}
	return err
}
