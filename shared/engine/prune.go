package engine

import (
	"context"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/action"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/kinds"
)

// pruneActions drops the manager's claims on the services and commands that a
// request does not name. A unit stays as it stands.
func (e *Engine) pruneActions(ctx context.Context, request Request, report *Report) error {
	var listed, leftovers []string
	for _, spec := range request.Specs {
		if isAction(spec) {
			name, _, _ := kinds.Find(spec.Kind()).Actor(nil).Want(spec) // which has been applied
			listed = append(listed, (&action.Record{Kind: spec.Kind(), Name: name}).Label())
		}
	}
	records, err := e.actions.Load()
	for _, record := range records {
		isOwn := func(c action.Claim) bool { return c.Manager == e.config.Manager && c.Token == "" }
		if slices.ContainsFunc(record.Claims, isOwn) && !slices.Contains(listed, record.Label()) {
			leftovers = append(leftovers, record.Label())
			report.Resources = append(report.Resources, Result{Kind: record.Kind, Path: record.Name, Changed: true, Detail: "no longer listed: claim dropped"})
		}
	}
	if leftovers == nil {
		return err
	}
	_, err = e.forgetActions(ctx, Selector{Paths: leftovers, Manager: e.config.Manager, Check: request.Check})
	return err
}
