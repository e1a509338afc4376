package host

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfrun"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
)

func (r *hostResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state := tfvalue.ObjectOf(req.State.Raw)
	rec := r.loadRecord(ctx, req.Private, state, &resp.Diagnostics)
	// A replacement that will be refused must not begin.
	if resp.Diagnostics.HasError() || !r.sourceIsAsPlanned(ctx, state, &resp.Diagnostics) {
		return
	}
	var err error
	if dropsOnlyClaim(state, rec) || rec.Seen.Unreachable && r.hosts.skipUnreachable {
		err = r.hosts.awaitBriefly(ctx, state, destroying)
	}
	unanswered := err != nil
	if !unanswered {
		err = r.destroy(ctx, state, rec, false, &resp.Diagnostics)
	}
	switch {
	case unreachable(err) && r.mayDoWithoutHost(state, rec), unanswered && dropsOnlyClaim(state, rec):
		r.hosts.warnUnreachable(&resp.Diagnostics, state, err,
			"Terraform lets go of "+r.label(state)+", and nothing is undone. If the host comes back, it still has this resource's work and claim.")
	case err != nil:
		resp.Diagnostics.AddError("Cannot destroy "+r.label(state), explain(err))
	}
}

// dropsOnlyClaim reports that a destroy has only a claim to drop.
func dropsOnlyClaim(state tfvalue.Object, rec record) bool {
	return rec.adopted() || state.Text("on_destroy") == engine.Keep
}

// isKeptOnDestroy reports that the refresh and the plan that precede a destroy need not ask the host.
func isKeptOnDestroy(state tfvalue.Object) bool {
	return state.Text("on_destroy") == engine.Keep && tfrun.Current().Destroys()
}

func (r *hostResource) mayDoWithoutHost(state tfvalue.Object, rec record) bool {
	return r.hosts.skipUnreachable || dropsOnlyClaim(state, rec)
}

// planDestroy warns of what a destroy will leave. An error will show when the
// destroy runs, if it still stands then.
func (r *hostResource) planDestroy(ctx context.Context, state tfvalue.Object, rec record, diags *diag.Diagnostics) {
	if !dropsOnlyClaim(state, rec) && !rec.Seen.Unreachable && r.hosts.awaitBriefly(ctx, state, destroying) == nil {
		_ = r.destroy(ctx, state, rec, true, diags)
		r.writes.add(plannedWrite{Machine: rec.Machine, Path: rec.Path, Token: rec.Token}, diags)
	}
}

func (r *hostResource) destroy(ctx context.Context, state tfvalue.Object, rec record, check bool, diags *diag.Diagnostics) error {
	return r.hosts.use(state, destroying, func(host engine.Host) error {
		instance, now := rec.instance(state), r.hosts.placeOf(state)
		switch {
		case rec.adopted():
			instance.OnDestroy, instance.Receipt = engine.Keep, r.recordedReceipt(ctx, host, state.Text("id"), rec)
			if instance.Receipt == nil {
				return nil
			}
		case now.Machine == rec.Machine && !now.rebuiltSince(rec.place), r.recordedReceipt(ctx, host, rec.Path, rec) != nil:
		case now.Machine == rec.Machine:
			return nil // it went with the machine that was rebuilt
		default: // what we created on one machine may be someone's own on another
			addWarnings(diags, r.label(state), []string{fmt.Sprintf(
				"This was applied on %s, and the provider now leads to %s. Nothing is removed from either.", rec.describe(), now.describe())})
			return nil
		}
		report, err := host.Destroy(ctx, instance, check)
		addWarnings(diags, r.label(state), report.Warnings)
		return err
	})
}
