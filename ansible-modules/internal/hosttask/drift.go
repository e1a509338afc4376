package hosttask

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/ansible-modules/internal/protocol"
	"github.com/ensure-suite/terraform-provider-ensure/shared/drift"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

type driftTask struct {
	query      drift.Query
	config     engine.Config
	allowEmpty bool
}

// options has all of the engine's settings, so that one set of module_defaults
// serves this module and those that write.
func (d *driftTask) options() option.Set {
	return slices.Concat(option.Set{
		{Name: "strict", Field: &d.query.Strict, Doc: "Count every edit of a recorded file as drift, even one that breaks no claim."},
		{Name: "managers", Aliases: []string{"manager"}, Field: &d.query.Managers, Doc: "Check only the claims of these managers."},
		{Name: "paths", Aliases: []string{"path"}, Field: &d.query.Paths, Doc: "Check only these paths and what is under them."},
		{Name: "allow_empty", Field: &d.allowEmpty, Doc: "Do not fail when there is no state file, or when one of `managers` and `paths` matches no claim."},
	}, d.config.Options())
}

// Drift reports the recorded claims that no longer hold. Drift is no failure,
// but a check of nothing is.
func (r Runner) Drift(ctx context.Context, request protocol.Request) (protocol.Result, error) {
	var task driftTask
	var result protocol.Result
	if err := task.options().Decode(request.Args); err != nil {
		return result, err
	}
	host, err := r.open(task.config)
	if err != nil {
		return result, err
	}
	task.query.Diff = request.Diff && !request.NoLog
	report, err := host.Drift(ctx, task.query)
	var empty error
	switch {
	case errors.Is(err, state.ErrMissing):
		empty = fmt.Errorf("nothing is tracked: %w", err)
	case err != nil:
		return result, err
	case report.Unmatched != nil:
		empty = fmt.Errorf("no recorded claim matches the %s", strings.Join(report.Unmatched, ", or the "))
	}
	for _, entry := range report.Entries {
		if entry.Status == drift.Unchecked {
			result.Warnings = append(result.Warnings, fmt.Sprintf("%s could not be checked: %s", entry.Path, entry.Reason))
		}
	}
	for _, d := range report.Diffs {
		edited := "deleted"
		if !d.Edited.IsZero() {
			edited = "edited " + d.Edited.Format(time.RFC3339)
		}
		result.Diff = append(result.Diff, protocol.Diff{Prepared: fmt.Sprintf("%s: %s\n%s", d.Path, edited, d.Text)})
	}
	paths := report.Paths(drift.Drifted)
	result.Msg = fmt.Sprintf("tracked=%d drifted=%d", report.Tracked, len(paths))
	result.Values = map[string]any{
		"drifted": len(paths) > 0, "paths": paths, "unchecked": report.Paths(drift.Unchecked),
		"entries": append([]drift.Entry{}, report.Entries...), "tracked": report.Tracked,
	}
	if empty != nil && !task.allowEmpty {
		return result, fmt.Errorf("%w; %w", empty, option.Advice("{set allow_empty} if that is expected"))
	}
	return result, nil
}
