package engine

import (
	"errors"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/diff"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/plan"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// newReport describes a plan while the old bytes are still there to compare.
func newReport(request Request, p *plan.Plan) (Report, error) {
	report := Report{Resources: make([]Result, len(p.Outcomes)), Warnings: p.Warnings, Advice: p.Advice}
	for i, o := range p.Outcomes {
		result := Result{Kind: o.Kind, Path: o.RealPath, RealPath: o.RealPath, Key: o.Key, Changed: o.Changed, Detail: o.Detail, SHA256: o.SHA256, Matches: o.Matches, Replaced: o.Replaced}
		if i < len(request.Specs) {
			result.Kind, result.Path = request.Specs[i].Kind(), request.Specs[i].Base().Path
		}
		if o.Failure != nil {
			result.Failure = o.Failure.Error()
			report.Advice = append(report.Advice, adviceIn(o.Failure)...)
		}
		if request.Diff {
			var diffs strings.Builder
			for _, change := range o.Changes {
				text, err := diff.Of(change.Node, change.Sensitive)
				if err != nil {
					return Report{}, err
				}
				diffs.WriteString(text)
			}
			result.Diff = diffs.String()
		}
		if request.ByPath {
			var err error
			result.Paths, err = describePaths(o.Changes)
			if err != nil {
				return Report{}, err
			}
		}
		report.Resources[i] = result
	}
	if request.Instance != nil {
		report.Receipt = sealReceipt(p.Receipt)
	}
	return report, nil
}

func adviceIn(err error) []option.Advice {
	if advice, ok := errors.AsType[option.Advice](err); ok {
		return []option.Advice{advice}
	}
	return nil
}

// complete adds what the writing brought, and takes back changes that were not made.
func (r *Report) complete(p *plan.Plan, failure *error) {
	isDone := func(change *commit.Change) bool { return change.Done }
	nothingDone := *failure != nil && !slices.ContainsFunc(p.Changes, isDone)
	r.Warnings = p.Warnings
	for i, o := range p.Outcomes {
		result := &r.Resources[i]
		if nothingDone || len(o.Changes) > 0 && !slices.ContainsFunc(o.Changes, isDone) {
			*result = Result{Kind: result.Kind, Path: result.Path, RealPath: result.RealPath, Key: result.Key}
		}
		for _, change := range o.Changes {
			if change.BackupPath != "" {
				result.Backups = append(result.Backups, change.BackupPath)
			}
			if change.Warning != "" && change.Done {
				r.Warnings, r.Advice = append(r.Warnings, change.Warning), append(r.Advice, commit.AcceptInPlace)
			}
		}
	}
}
