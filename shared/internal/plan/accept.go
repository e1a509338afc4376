package plan

import (
	"context"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// Accept plans to record the files at and under some resolved paths as they now
// are. It has an outcome for each that had been edited outside its claims. No
// claim changes, so one that is broken stays drift.
func Accept(ctx context.Context, host Host, paths []string) (*Plan, error) {
	p := newPlanner(ctx, host, nil, 0)
	for _, path := range paths {
		for entry := range p.State.Under(path) {
			if err := p.accept(*entry); err != nil {
				return nil, err
			}
		}
	}
	return &p.Plan, context.Cause(ctx)
}

func (p *planner) accept(entry state.Entry) error {
	if entry.SHA256 == "" || p.Entries[entry.Path] != nil || slices.ContainsFunc(entry.Claims, claim.IsWhole) {
		return nil
	}
	node, err := p.Disk.At(entry.Path)
	if err != nil || node.Before.Type != fsys.File {
		return err
	}
	found, err := node.Before.Content.Digest()
	if err == nil && found != entry.SHA256 {
		entry.SHA256, p.Entries[entry.Path] = found, &entry
		p.Outcomes = append(p.Outcomes, Outcome{Changed: true, RealPath: entry.Path, Detail: "edits accepted"})
	}
	return err
}
