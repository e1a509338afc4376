package manifest

import (
	"context"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// A Request is one run, as a front describes it.
type Request struct {
	Set Set
	// Delete asks for the set to be deleted, and not applied.
	Delete bool
	// Keep makes Delete give up the set and leave its objects in the cluster.
	Keep bool
	// Check asks only for the plan.
	Check bool
	// Tentative tells a check that earlier steps of the run were not applied. A
	// missing Namespace or custom kind is then a warning, and not an error.
	Tentative bool
	// OthersMayGo tells a check that other sets may be deleted first. A Namespace or CRD
	// that stays only for their sake is then reported as deleted, with a note.
	OthersMayGo bool
	// Lock says where this machine's apply lock is, and how long to wait for it.
	Lock engine.Config
}

// Options binds the set's options, and those that find the apply lock.
func (r *Request) Options() option.Set {
	return append(r.Set.Options(), slices.DeleteFunc(r.Lock.Options(), func(o option.Option) bool {
		return !slices.Contains([]string{"state_file", "lock_file", "lock_timeout"}, o.Name)
	})...)
}

// Perform runs a request. Unless it is a check, it first fails with
// lock.ErrHeld while someone else holds the apply lock. The other methods of
// Cluster do not look at that lock.
func (c *Cluster) Perform(ctx context.Context, request Request) (Report, error) {
	warnings, err := request.obeyLock(ctx)
	if err != nil {
		return Report{}, err
	}
	var report Report
	switch {
	case request.Delete:
		report, err = c.deleteSet(ctx, request)
	case request.Check:
		report, err = c.planSet(ctx, request)
	default:
		report, err = c.Apply(ctx, request.Set)
	}
	report.Warnings = append(warnings, report.Warnings...)
	return report, err
}

func (r Request) obeyLock(ctx context.Context) (warnings []string, err error) {
	if r.Check {
		return nil, nil
	}
	host, err := engine.New(r.Lock)
	if err != nil {
		return nil, err
	}
	return host.Obey(ctx)
}
