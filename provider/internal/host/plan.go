package host

import (
	"cmp"
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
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
	config, prior values
	rec           record
	diags         *diag.Diagnostics
	// effects are what the apply will do that no option shows.
	effects []string
}

// ModifyPlan plans either the prior state, which is no change, or the
// configuration. An unknown revision makes the latter an update even when the
// configuration is as it was.
func (r *hostResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	p := planning{hostResource: r, config: valuesOf(req.Config.Raw), prior: valuesOf(req.State.Raw), diags: &resp.Diagnostics}
	p.rec = r.loadRecord(ctx, req.Private, p.prior, p.diags)
	if p.diags.HasError() {
		return
	}
	if req.Plan.Raw.IsNull() {
		r.planDestroy(ctx, p.prior, p.rec, p.diags)
		return
	}
	if r.isSecret(p.config) && p.prior != nil {
		r.secrets.add(location{p.rec.Machine, p.prior.text("id")})
	}

	plan := maps.Clone(p.config)
	plan.set(r.writeOnly(), nil)
	plan.set("id", tftypes.UnknownValue)
	plan.set("revision", tftypes.UnknownValue)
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
	resp.Plan.Raw = plan.object(req.Config.Raw.Type())
}

func (p *planning) keepFromPrior(plan values, a action) {
	if !p.rec.Seen.OtherPath {
		plan.copy("id", p.prior)
	}
	if a == adjust {
		plan.copy("revision", p.prior)
	}
	// If something else heals the drift first, the second plan is the prior state.
	// And new settings in the provider block show in no attribute, yet may need an update.
	providerChanged := !p.hosts.ready || !p.rec.adopted() && p.hosts.placeOf(p.prior) != p.rec.place
	if (p.prior.has("drift") || providerChanged) && !p.config.has("drift") {
		plan.set("drift", tftypes.UnknownValue)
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

// replacedBy returns the attributes that put the resource somewhere else for certain.
func (p *planning) replacedBy(ctx context.Context) path.Paths {
	switch {
	case p.config.text("kind") != p.prior.text("kind"):
		return path.Paths{path.Root("kind")}
	case !p.config.same(p.subject(), p.prior) && !p.sameSubject(ctx):
		return path.Paths{path.Root(p.subject())}
	case (p.config.text("scope") == "user") != (p.prior.text("scope") == "user"):
		return path.Paths{path.Root("scope")}
	case p.leavesALiveMachine(ctx):
		return path.Paths{path.Root("ssh")}
	}
	return nil
}

// sameSubject asks the host whether a new spelling leads to the path that was applied.
func (p *planning) sameSubject(ctx context.Context) bool {
	if !p.hasPath() || !p.config.known("path") || p.rec.Seen.Unreachable {
		return false
	}
	var seen engine.Observation
	err := p.hosts.use(p.prior, reading, func(host engine.Host) (err error) {
		seen, err = p.resolve(ctx, host, p.config)
		return err
	})
	return err == nil && seen.RealPath == cmp.Or(p.rec.Path, p.prior.text("id"))
}

// leavesALiveMachine reports that the resource's own ssh names another machine,
// and that both answer. Only a plan that has just refreshed can say so: any other
// may be the second plan of an update whose host was unknown.
func (p *planning) leavesALiveMachine(ctx context.Context) bool {
	from, to := p.hosts.placeOf(p.prior), p.hosts.placeOf(p.config)
	if !p.refreshed.has(p.rec.Token) || !p.hosts.known(p.config) || from.Machine == to.Machine || to.rebuiltSince(from) {
		return false
	}
	var found destination
	return p.hosts.awaitBriefly(ctx, p.config, reading) == nil && p.hosts.use(p.config, reading, func(host engine.Host) (err error) {
		found, err = p.locate(ctx, host, p.config, p.rec)
		return err
	}) == nil && found.relocation == otherMachine
}
