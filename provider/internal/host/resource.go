package host

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/remote"
)

// A hostResource is one resource type. It keeps nothing of any one instance.
type hostResource struct {
	definition
	hosts  *hosts
	rivals *rivals
}

var (
	_ resource.ResourceWithValidateConfig = (*hostResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*hostResource)(nil)
	_ resource.ResourceWithIdentity       = (*hostResource)(nil)
	_ resource.ResourceWithImportState    = (*hostResource)(nil)
	_ resource.ResourceWithMoveState      = (*hostResource)(nil)
)

func (r *hostResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	state, rec := valuesOf(req.Plan.Raw), record{}
	if r.apply(ctx, state, valuesOf(req.Config.Raw), nil, &rec, &resp.Diagnostics) {
		resp.State.Raw = state.object(req.Plan.Raw.Type())
		rec.save(ctx, resp.Private, &resp.Diagnostics)
		identify(ctx, resp.Identity, state, rec)
	}
}

func (r *hostResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	state, prior := valuesOf(req.Plan.Raw), valuesOf(req.State.Raw)
	rec := loadRecord(ctx, req.Private, &resp.Diagnostics)
	if resp.Diagnostics.HasError() || !r.apply(ctx, state, valuesOf(req.Config.Raw), prior, &rec, &resp.Diagnostics) {
		identify(ctx, resp.Identity, prior, rec)
		return
	}
	resp.State.Raw = state.object(req.Plan.Raw.Type())
	rec.save(ctx, resp.Private, &resp.Diagnostics)
	identify(ctx, resp.Identity, state, rec)
}

// apply makes the plan hold, and reports whether it has completed the plan and
// the record for storing. Only the write-only value comes from config, to which
// Terraform has not applied ignore_changes.
func (r *hostResource) apply(ctx context.Context, plan, config, prior values, rec *record, diags *diag.Diagnostics) bool {
	wanted := maps.Clone(plan)
	wanted.set(r.writeOnly(), config.get(r.writeOnly()))
	instance := rec.instance(plan)
	instance.Token = cmp.Or(instance.Token, rand.Text())
	machine := r.hosts.machine(plan)
	if machine != rec.Machine {
		instance.Receipt = nil // what was created there may be someone's original here
	}

	report, err := r.write(ctx, wanted, instance)
	addWarnings(diags, plan, report.Warnings)
	if err != nil {
		diags.AddError("Cannot apply "+plan.text("path"), explain(err))
		// A create that wrote some of a tree is kept, tainted, so that its claims
		// have an owner. A failed update has one already.
		if prior != nil || report.Summary().Changed == 0 {
			return false
		}
	}
	result := report.Resources[0]
	*rec = record{Token: instance.Token, Receipt: report.Receipt, Machine: machine}
	if !wanted.has(r.writeOnly()) && !wanted.flag("sensitive") {
		rec.Key = result.Key
	}
	count, _ := prior.get("revision").(json.Number)
	revision, _ := count.Int64()
	if result.Changed {
		revision++
	}
	plan.set("revision", revision)
	if !plan.known("id") {
		plan.set("id", result.RealPath)
	}
	return true
}

func (r *hostResource) write(ctx context.Context, wanted values, instance engine.Instance) (engine.Report, error) {
	spec, err := r.spec(wanted)
	if err != nil {
		return engine.Report{}, err
	}
	host, err := r.hosts.of(wanted)
	if err != nil {
		return engine.Report{}, err
	}
	defer logStats(ctx, host)
	return host.Apply(ctx, engine.Request{Specs: kind.List{spec}, Instance: &instance})
}

func (r *hostResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state, rec := valuesOf(req.State.Raw), loadRecord(ctx, req.Private, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}
	report, err := r.destroy(ctx, state, rec, false)
	addWarnings(&resp.Diagnostics, state, report.Warnings)
	if err != nil {
		resp.Diagnostics.AddError("Cannot destroy "+state.text("path"), explain(err))
	}
}

// destroy has nothing to undo for a resource that was never applied.
func (r *hostResource) destroy(ctx context.Context, state values, rec record, check bool) (engine.Report, error) {
	if rec.adopted() {
		return engine.Report{}, nil
	}
	host, err := r.hosts.of(state)
	if err != nil {
		return engine.Report{}, err
	}
	// What we created on one machine may be someone's own on another.
	if machine := r.hosts.machine(state); machine != rec.Machine {
		return engine.Report{Warnings: []string{fmt.Sprintf("This was applied on %s, and the provider now leads to %s. Nothing is removed from either.",
			describeMachine(rec.Machine), describeMachine(machine))}}, nil
	}
	return host.Destroy(ctx, rec.instance(state), check)
}

// addWarnings names the path in each summary, because Terraform shows only
// one of the warnings that share a summary.
func addWarnings(diags *diag.Diagnostics, v values, warnings []string) {
	if len(warnings) > 0 {
		diags.AddWarning("Note on "+v.text("path"), strings.Join(warnings, "\n\n"))
	}
}

// explain adds the way out that Terraform has to an engine's error.
func explain(err error) string {
	if errors.Is(err, remote.ErrUnreachable) {
		return err.Error() + "\n\nIf the host no longer exists, forget its resources with `terraform state rm`."
	}
	return err.Error()
}
