package hclcmd

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/revise"
	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
)

type updateReport struct {
	Changed  bool             `json:"changed"`
	Stale    bool             `json:"stale"` // something is still to be done
	Findings []hclgen.Finding `json:"findings"`
	Diff     string           `json:"diff,omitempty"`
}

func (f *moduleFlags) runUpdate(cmd *cobra.Command, args []string) error {
	if err := f.writer.Decode(); err != nil {
		return err
	}
	opts := hclgen.UpdateOptions{OutputOptions: f.OutputOptions, Name: f.Name, Dialect: f.dialect, ShortComments: f.ShortComments}
	if len(args) > 0 {
		opts.Dir = args[0]
	}
	updated, err := hclgen.Update(f.update, opts)
	if err != nil {
		return err
	}
	cli.Warn(cmd, updated.Warnings...)
	report := updateReport{Changed: !bytes.Equal(updated.Before, updated.After), Findings: updated.Findings}
	if report.Changed {
		report.Diff, err = f.writer.Write(cmd, revise.Revision{Path: f.update, Before: updated.Before, After: updated.After})
		if err != nil {
			return err
		}
	}
	for _, finding := range report.Findings {
		report.Stale = report.Stale || f.writer.Check || !finding.Added
	}
	if err := report.print(cmd, f.writer.Check); err != nil {
		return err
	}
	if f.writer.Check && report.Stale {
		return cli.Differs
	}
	return nil
}

func (r updateReport) print(cmd *cobra.Command, check bool) error {
	if cli.WantsJSON(cmd) {
		return cli.PrintJSON(cmd, r)
	}
	var text strings.Builder
	for _, finding := range r.Findings {
		problem := finding.Problem
		if finding.Added && check {
			problem = "is missing"
		} else if finding.Added {
			problem = "was added"
		}
		fmt.Fprintf(&text, "%s:%d: module.%s: %s %s %s\n", finding.File, finding.Line, finding.Module, finding.Kind, finding.Name, problem)
	}
	verdict := "unchanged"
	switch {
	case check && r.Stale:
		verdict = "stale"
	case r.Changed:
		verdict = "changed"
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), text.String()+r.Diff+verdict)
	return err
}
