package hclcmd

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensure-suite/terraform-provider-ensure/shared/cmd/ensure/internal/cli"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

type updateReport struct {
	Changed  bool             `json:"changed"`
	Stale    bool             `json:"stale"` // something is still to be done
	Findings []hclgen.Finding `json:"findings"`
	Diff     string           `json:"diff,omitempty"`
}

func (f *moduleFlags) runUpdate(cmd *cobra.Command, args []string) error {
	if err := f.lockFlags.Decode(); err != nil {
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
		if report.Diff, err = f.write(cmd, updated); err != nil {
			return err
		}
	}
	for _, finding := range report.Findings {
		report.Stale = report.Stale || f.check || !finding.Added
	}
	if err := report.print(cmd, f.check); err != nil {
		return err
	}
	if f.check && report.Stale {
		return cli.Differs
	}
	return nil
}

// write records no claim: the file is the user's, and their next edit is not drift.
func (f *moduleFlags) write(cmd *cobra.Command, updated *hclgen.Updated) (diff string, err error) {
	path, err := filepath.Abs(f.update)
	if err != nil {
		return "", err
	}
	f.config.Record = new(false)
	host, err := engine.New(f.config)
	if err != nil {
		return "", err
	}
	file := &kind.File{Common: kind.Common{Path: path}, Source: path}
	report, err := host.Apply(cmd.Context(), engine.Request{Specs: kind.List{file}, Check: f.check, Diff: f.diff, Sources: revision{updated}})
	cli.Warn(cmd, report.Warnings...)
	if err != nil {
		return "", err
	}
	return report.Resources[0].Diff, nil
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
