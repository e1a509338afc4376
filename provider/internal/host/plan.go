package host

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
)

// An action is what a plan does to a resource that exists.
type action int

const (
	noChange action = iota
	// adjust is an update of settings that write nothing. It keeps the revision.
	adjust
	update
)

// A planning is the plan of one resource.
//
// Terraform makes it twice: to show it, and again just before applying it. The
// second may only fill in what was unknown, or find nothing left to do.
type planning struct {
	*hostResource
	config, prior tfvalue.Object
	rec           record
	diags         *diag.Diagnostics
	// effects are what the apply will do that no option shows.
	effects []string
}

// ModifyPlan plans either the prior state, which is no change, or the
// configuration. An unknown revision makes the latter an update even when the
// configuration is as it was.
func (r *hostResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := planning{hostResource: r, config: tfvalue.ObjectOf(req.Config.Raw), prior: tfvalue.ObjectOf(req.State.Raw), diags: &resp.Diagnostics}
	p.rec = r.loadRecord(ctx, req.Private, p.prior, p.diags)
	if p.diags.HasError() {
		return
	}
	if req.Plan.Raw.IsNull() {
		r.planDestroy(ctx, p.prior, p.rec, p.diags)
		return
	}
	if r.isSecret(p.config) && p.prior != nil && r.secrets.add(location{p.rec.Machine, p.prior.Text("id")}) && !r.inClear(p.prior) {
		p.diags.AddError("A data source has read the secret in "+p.prior.Text("id"), "No record on the host told "+
			"the data source ensure_file to leave the content out, and an apply would put it in Terraform's state. "+
			"Read the file with the ephemeral resource ensure_file or, if you need no content, set sensitive = true on the data source.")
		return
	}

	plan := maps.Clone(p.config)
	plan.Set(r.writeOnly(), nil)
	plan.Set("id", tftypes.UnknownValue)
	plan.Set("revision", tftypes.UnknownValue)
	if p.prior == nil {
		p.create(ctx)
	} else {
		// Terraform plans a replacement's create with a call of its own.
		resp.RequiresReplace = p.replacedBy(ctx)
	}
	if p.prior != nil && resp.RequiresReplace == nil {
		a := p.decide(ctx)
		if a == noChange {
			resp.Plan.Raw = req.State.Raw
			return
		}
		p.keepFromPrior(plan, a)
	}
	p.planEffects(plan)
	r.pinSource(ctx, p.config, resp.Private, p.diags)
	resp.Plan.Raw = plan.Value(req.Config.Raw.Type())
}

func (p *planning) keepFromPrior(plan tfvalue.Object, a action) {
	if !p.rec.Seen.OtherPath {
		plan.Copy("id", p.prior)
	}
	if a == adjust {
		plan.Copy("revision", p.prior)
	}
	// If something else heals the drift first, the second plan is the prior state.
	// And new settings in the provider block show in no attribute, yet may need an update.
	providerChanged := !p.hosts.ready || !p.rec.adopted() && p.hosts.placeOf(p.prior) != p.rec.place
	if (p.prior.Has("drift") || providerChanged) && !p.config.Has("drift") {
		plan.Set("drift", tftypes.UnknownValue)
	}
}

// create does not wait long for a host, which the same apply may start.
func (p *planning) create(ctx context.Context) {
	p.effects = p.possibleEffects()
	if err := p.hosts.awaitBriefly(ctx, p.config, reading); unreachable(err) {
		p.diags.AddWarning(p.hosts.placeOf(p.config).describe()+" does not answer yet",
			"New resources on it were planned unchecked. The apply tries again, until connect_timeout has passed.\n\n"+err.Error())
		return
	}
	v := p.preview(ctx, record{Token: p.rec.Token})
	p.report(v, reasons{})
	p.announce(v, p.follow(ctx, v))
}
