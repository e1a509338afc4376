package host

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

func (r *hostResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	state, rec := tfvalue.ObjectOf(req.Plan.Raw), record{}
	if r.apply(ctx, state, tfvalue.ObjectOf(req.Config.Raw), nil, &rec, &resp.Diagnostics) {
		resp.State.Raw = state.Value(req.Plan.Raw.Type())
		rec.save(ctx, resp.Private, &resp.Diagnostics)
		identify(ctx, resp.Identity, state, rec)
	}
}

func (r *hostResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	state, prior := tfvalue.ObjectOf(req.Plan.Raw), tfvalue.ObjectOf(req.State.Raw)
	rec := r.loadRecord(ctx, req.Private, prior, &resp.Diagnostics)
	if resp.Diagnostics.HasError() || !r.apply(ctx, state, tfvalue.ObjectOf(req.Config.Raw), prior, &rec, &resp.Diagnostics) {
		identify(ctx, resp.Identity, prior, rec)
		return
	}
	resp.State.Raw = state.Value(req.Plan.Raw.Type())
	rec.save(ctx, resp.Private, &resp.Diagnostics)
	identify(ctx, resp.Identity, state, rec)
}

// apply makes the plan hold, and reports whether it has completed the plan and
// the record for storing. Terraform has not applied ignore_changes to config, so
// only what the plan cannot have comes from there.
func (r *hostResource) apply(ctx context.Context, plan, config, prior tfvalue.Object, rec *record, diags *diag.Diagnostics) bool {
	if !r.sourceIsAsPlanned(ctx, plan, diags) {
		return false
	}
	wanted := maps.Clone(plan)
	wanted.Copy(r.writeOnly(), config)
	rec.Token = cmp.Or(rec.Token, newToken())
	generated := rec.GeneratedSource && plan.Same("source", prior) || r.runWroteSource(plan)

	report, err := r.write(ctx, wanted, config, *rec, diags)
	addWarnings(diags, r.label(plan), report.Warnings)
	if err != nil {
		diags.AddError("Cannot apply "+r.label(plan), err.Error())
		// A create that wrote some of a tree is kept, tainted, so that its claims
		// have an owner. A failed update has one already.
		if prior != nil || report.Summary().Changed == 0 {
			return false
		}
	}
	result := report.Resources[0]
	owed := rec.OwesRevision
	*rec = record{Token: rec.Token, Receipt: report.Receipt, place: r.hosts.placeOf(plan), Path: r.label(plan), GeneratedSource: generated}
	if r.hasPath() {
		rec.Path = result.RealPath
	}
	if r.isSecret(wanted) {
		r.secrets.add(location{rec.Machine, rec.Path})
	} else {
		rec.Key = result.Key
	}
	switch {
	case plan.Known("revision"):
		rec.OwesRevision = owed || result.Changed
		if result.Changed {
			diags.AddWarning(r.label(plan)+" had to be written", "It had changed on the host, which the plan did not show: "+result.Detail+
				". Its revision moves at the next refresh, so apply again to run what depends on that.")
		}
	case owed || result.Changed:
		plan.Set("revision", prior.Number("revision")+1)
	default:
		plan.Set("revision", prior.Number("revision"))
	}
	r.completeEffects(plan, prior, result)
	if !plan.Known("id") {
		plan.Set("id", rec.Path)
	}
	if !plan.Known("drift") {
		plan.Set("drift", nil)
	}
	return true
}

func (r *hostResource) write(ctx context.Context, wanted, config tfvalue.Object, rec record, diags *diag.Diagnostics) (engine.Report, error) {
	host, err := r.hosts.of(wanted)
	if err != nil {
		return engine.Report{}, err
	}
	defer logStats(ctx, host)
	if err := r.fillWithheld(ctx, host, wanted, config, rec); err != nil {
		return engine.Report{}, err
	}
	spec, err := r.spec(wanted)
	if err != nil {
		return engine.Report{}, err
	}
	instance := rec.instance(wanted)
	if rec.Version > 0 { // it has been stored, so this is an update
		instance.Receipt, err = r.receiptHere(ctx, host, wanted, rec, diags)
		if err != nil {
			return engine.Report{}, err
		}
	}
	if rec.Version == 0 {
		instance.Run = thisRun
	}
	// An adjustment leaves a pinned secret as it is, whatever value this run has.
	keepsSecret := wanted.Known("revision") && wanted.Has(r.version()) && instance.Receipt != nil
	report, err := host.Apply(ctx, engine.Request{Specs: kind.List{spec}, Instance: &instance, RecordOnly: keepsSecret})
	if instance.Run != "" {
		r.creates.note(host, err)
	}
	if errors.Is(err, engine.ErrDiffers) {
		return engine.Report{Resources: []engine.Result{{RealPath: rec.Path}}, Receipt: instance.Receipt}, nil
	}
	return report, err
}

// receiptHere returns the receipt that an update may act on, or nil.
func (r *hostResource) receiptHere(ctx context.Context, host engine.Host, wanted tfvalue.Object, rec record, diags *diag.Diagnostics) (engine.Receipt, error) {
	to, err := r.locate(ctx, host, wanted, rec)
	if err != nil {
		return nil, err
	}
	to.warn(diags, r.label(wanted), rec)
	if to.startsAfresh() {
		return nil, nil
	}
	recorded := r.recordedReceipt(ctx, host, to.path, rec)
	if rec.adopted() {
		return recorded, nil
	}
	if recorded != nil || !r.hasPath() || !r.hosts.records() {
		return rec.Receipt, nil
	}
	// With neither our claim nor our work on it, this may be a rebuilt machine.
	findings, err := verify(ctx, host, rec)
	if err != nil || len(findings) > 0 {
		return nil, err
	}
	return rec.Receipt, nil
}
