package command

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/action"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

type actor struct{}

func (actor) Want(given kind.Spec) (name string, claim action.Claim, err error) {
	c := given.(*Command)
	claim.Whole = true
	if c.Creates != "" {
		path, err := action.Absolute(c.Chdir, c.Creates)
		if err != nil {
			return "", claim, err
		}
		action.Set(&claim.Wants, creates, path)
	}
	claim.Watch, err = action.Watching(c.Chdir, c.Watch, run)
	return c.Path, claim, err
}

func (actor) Apply(ctx context.Context, step *action.Step) error {
	c := step.Spec.(*Command)
	if step.Unrecorded && (len(c.Watch) > 0 || c.Triggers != nil) {
		return option.Advice("{watch} and {triggers} are compared with a record, so they rule out {record=false}")
	}
	inputs, err := readInputs(ctx, step)
	if err != nil {
		return err
	}
	if c.Triggers != nil {
		inputs[triggers] = digest.Of(canonical(c.Triggers))
	}
	reasons, err := c.reasonsToRun(ctx, step, inputs)
	if err != nil || reasons == nil {
		return err
	}
	step.Effects = []string{run}
	if !step.Check {
		if err := c.run(ctx, step); err != nil {
			return err
		}
		if err := c.checkSettled(ctx, step, inputs); err != nil {
			return err
		}
	}
	step.Done, step.Record.Seen = []string{"run, since " + strings.Join(reasons, " and ")}, nil
	for input, sum := range inputs {
		step.Record.See(input, sum)
	}
	return nil
}

// reasonsToRun spares `unless` when another guard has decided.
func (c *Command) reasonsToRun(ctx context.Context, step *action.Step, inputs map[string]string) ([]string, error) {
	reasons, err := brokenGuards(step, inputs)
	if err != nil || reasons != nil || c.Unless == "" {
		return reasons, err
	}
	holds, err := c.unlessHolds(ctx, step)
	switch {
	case step.Check && errors.Is(err, fs.ErrNotExist) && (step.Tentative || c.dirIsPlanned(step)):
		return []string{"unless depends on an earlier step"}, nil
	case err != nil || holds:
		return nil, err
	}
	return []string{"unless fails"}, nil
}

func (c *Command) dirIsPlanned(step *action.Step) bool {
	dir, _ := action.Absolute("", c.Chdir)
	node, err := step.Disk.Follow(dir)
	return err == nil && node.Planned
}

// checkSettled looks for a guard that would run the command again.
func (c *Command) checkSettled(ctx context.Context, step *action.Step, before map[string]string) error {
	after := &action.Step{Record: step.Record, Claim: step.Claim, Disk: view.New()}
	reasons, err := brokenGuards(after, nil)
	if err == nil && reasons == nil && c.Unless != "" {
		var holds bool
		holds, err = c.unlessHolds(ctx, step)
		if !holds {
			reasons = []string{"unless fails"}
		}
	}
	if err != nil {
		return fmt.Errorf("the command succeeded, but its guards could not be checked afterwards: %w", err)
	}
	if reasons != nil {
		return fmt.Errorf("the command succeeded, but %s afterwards, so the next run would repeat it%s", reasons[0], c.quote(step.Output))
	}
	now, _ := readInputs(ctx, after)
	for _, path := range slices.Sorted(maps.Keys(now)) {
		if now[path] != before[path] {
			step.Warnings = append(step.Warnings, fmt.Sprintf("%s changed while the command %s ran, so the next run repeats it", path, c.Path))
		}
	}
	return nil
}

func (actor) Drift(ctx context.Context, step *action.Step) ([]string, error) {
	inputs, err := readInputs(ctx, step)
	if err != nil {
		return nil, err
	}
	return brokenGuards(step, inputs)
}

// Restore has nothing to do, since a command cannot be taken back.
func (actor) Restore(context.Context, *action.Step) error { return nil }

// readInputs returns the digest of each watched path.
func readInputs(ctx context.Context, step *action.Step) (map[string]string, error) {
	inputs := map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(step.Claim.Watch)) {
		sight, err := step.Look(ctx, path)
		if err != nil {
			return nil, err
		}
		inputs[path] = sight.Digest
	}
	return inputs, nil
}

// brokenGuards judges the guards that need no program.
func brokenGuards(step *action.Step, inputs map[string]string) (reasons []string, err error) {
	if path := step.Claim.Wants[creates]; path != "" {
		node, err := step.Disk.Follow(path)
		if err != nil {
			return nil, err
		}
		if !node.After.Exists() {
			reasons = append(reasons, path+" is missing")
		}
	}
	if len(inputs) > 0 && len(step.Record.Seen) == 0 {
		return append(reasons, "no success is recorded"), nil
	}
	for _, input := range slices.Sorted(maps.Keys(inputs)) {
		if !step.Record.Saw(input, inputs[input]) {
			reasons = append(reasons, input+" changed")
		}
	}
	return reasons, nil
}

// canonical writes triggers so that 2 and "2", which fronts give as they like, are the same.
func canonical(value any) string {
	var parts []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			parts = append(parts, canonical(item))
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			parts = append(parts, fmt.Sprintf("%q:%s", key, canonical(value[key])))
		}
	default:
		return fmt.Sprintf("%q", fmt.Sprint(value))
	}
	return "[" + strings.Join(parts, ",") + "]"
}
