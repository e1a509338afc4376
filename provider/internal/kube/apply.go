package kube

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
)

func (r *manifestResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	set, report, err := r.apply(ctx, req.Config, req.Plan, nil)
	// After a partial failure the resource is kept, as tainted, so that a destroy finds what was written.
	if err == nil || report.Changed() {
		storePlan(ctx, &resp.State, &resp.Diagnostics, req.Plan, set, report)
		storeSummary(ctx, &resp.State, &resp.Diagnostics, report, err)
	}
	reportApply(&resp.Diagnostics, set.SetID, report, err)
}

func (r *manifestResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	previous, _ := setOf(tfvalue.ObjectOf(req.State.Raw)) // It was valid when it was stored.
	next, _ := setOf(tfvalue.ObjectOf(req.Config.Raw))    // apply reports its faults.
	set, report, err := r.apply(ctx, req.Config, req.Plan, renamedFrom(ctx, req.Private, previous.SetID, next.SetID))
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, refreshKey, nil)...)
	if err != nil && report.Changed() && set.Record() != previous.Record() {
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, renamingKey, markOf(set.SetID))...)
	}
	if err == nil {
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, renamingKey, nil)...)
		storePlan(ctx, &resp.State, &resp.Diagnostics, req.Plan, set, report)
	}
	storeSummary(ctx, &resp.State, &resp.Diagnostics, report, err)
	reportApply(&resp.Diagnostics, set.SetID, report, err)
}

// apply takes the set's previous identity, or nil for a create.
func (r *manifestResource) apply(ctx context.Context, config tfsdk.Config, plan tfsdk.Plan, previous *manifest.SetID) (manifest.Set, manifest.Report, error) {
	configured := tfvalue.ObjectOf(config.Raw)
	set, cluster, err := r.open(configured)
	if err == nil {
		set.Objects, err = objectsOf(configured)
	}
	if err != nil {
		return set, manifest.Report{}, err
	}
	pinned := tfvalue.ObjectOf(plan.Raw).Text("files_digest")
	if pinned != "" && pinned != filesDigest(configured, set).ValueString() {
		return set, manifest.Report{}, errors.New("its files were edited after the plan was made, so nothing is applied; make a new plan")
	}
	set.RenamedFrom = previous

	entry := r.ledger.lock(set.SetID)
	defer entry.Unlock()
	if len(entry.unplanned) > 0 {
		return set, manifest.Report{}, fmt.Errorf("the cluster has changed since the plan was made, so nothing is applied; make a new plan. This one lacks:\n\n%s", entry.unplanned)
	}
	isNew := previous == nil && !entry.handedOver || previous != nil && previous.Record() != set.Record()
	if isNew && !set.Takeover {
		if err := refuseForeignSet(ctx, cluster, set); err != nil {
			return set, manifest.Report{}, err
		}
	}
	report, err := cluster.Perform(ctx, manifest.Request{Set: set, Lock: r.connection.lock})
	entry.applied = entry.applied || err == nil || report.Changed()
	return set, report, err
}

// storePlan makes the plan the state, with what was done in place of what was unknown.
func storePlan(ctx context.Context, state *tfsdk.State, diags *diag.Diagnostics, plan tfsdk.Plan, set manifest.Set, report manifest.Report) {
	state.Raw = plan.Raw
	stored := tfvalue.ObjectOf(plan.Raw)
	done := changesOf(report, false)
	if stored["changes"].IsKnown() {
		all := done
		done = changes{}
		for name, entry := range tfvalue.ObjectOf(stored["changes"]) {
			done[name] = append([]string{}, all[name]...)
			if entry.IsKnown() {
				var lines []string
				diags.Append(plan.GetAttribute(ctx, changesPath.AtMapKey(name), &lines)...)
				done[name] = lines
			}
		}
	}
	diags.Append(state.SetAttribute(ctx, changesPath, done.value())...)
	diags.Append(state.SetAttribute(ctx, objectsPath, declaredNames(set.Objects))...)
	if !stored.Known("files_digest") {
		diags.Append(state.SetAttribute(ctx, digestPath, filesDigest(stored, set))...)
	}
}

// refuseForeignSet keeps a create or a rename from pruning the members of a set
// that happens to have the new name.
func refuseForeignSet(ctx context.Context, cluster *manifest.Cluster, set manifest.Set) error {
	_, err := members(ctx, cluster, set.SetID, set.Timeout)
	if errors.Is(err, manifest.ErrNoSet) {
		return nil
	}
	if err != nil {
		return err
	}
	var own []manifest.ID
	if set.RenamedFrom != nil {
		own, _ = members(ctx, cluster, *set.RenamedFrom, set.Timeout) // The plan reports a record that cannot be read.
	}
	report, err := cluster.Plan(ctx, set)
	report.Results = slices.DeleteFunc(report.Results, func(result manifest.Result) bool {
		return result.Action != manifest.Deleted || slices.Contains(own, result.ID)
	})
	if err != nil || len(report.Results) == 0 {
		return err
	}
	return fmt.Errorf("the cluster already has a set %s, and applying this manifest would prune its members. "+
		"Choose another name, import the set, or set takeover.\n\n%s", set.SetID, changesOf(report, false))
}

// storeSummary leaves summary null after a failure, which makes the next plan an update.
func storeSummary(ctx context.Context, state *tfsdk.State, diags *diag.Diagnostics, report manifest.Report, err error) {
	summary := types.StringNull()
	if err == nil {
		summary = types.StringValue(report.Summary().String())
	}
	diags.Append(state.SetAttribute(ctx, summaryPath, summary)...)
}
