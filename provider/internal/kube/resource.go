package kube

import (
	"bytes"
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

type manifestResource struct {
	connection *connection
	ledger     *ledger
}

var (
	_ resource.ResourceWithConfigValidators = (*manifestResource)(nil)
	_ resource.ResourceWithValidateConfig   = (*manifestResource)(nil)
	_ resource.ResourceWithModifyPlan       = (*manifestResource)(nil)
	_ resource.ResourceWithImportState      = (*manifestResource)(nil)
)

func (r *manifestResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_manifest"
}

// open returns the set that a configuration or a state describes, without its objects, and its cluster.
func (r *manifestResource) open(values attributes) (manifest.Set, *manifest.Cluster, error) {
	set, err := values.set()
	if err != nil {
		return set, nil, err
	}
	cluster, err := r.connection.cluster()
	return set, cluster, err
}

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
	previous, _ := attributesOf(req.State.Raw).set() // It was valid when it was stored.
	next, _ := attributesOf(req.Config.Raw).set()    // apply reports its faults.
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
	values := attributesOf(config.Raw)
	set, cluster, err := r.open(values)
	if err == nil {
		set.Objects, err = values.objects()
	}
	if err != nil {
		return set, manifest.Report{}, err
	}
	if pinned, ok := tfvalue.Plain(attributesOf(plan.Raw)["files_digest"]).(string); ok && pinned != values.filesDigest(set).ValueString() {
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
	values := attributesOf(plan.Raw)
	done := changesOf(report, false)
	if values["changes"].IsKnown() {
		all := done
		done = changes{}
		for name, entry := range attributesOf(values["changes"]) {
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
	if !values.known("files_digest") {
		diags.Append(state.SetAttribute(ctx, digestPath, values.filesDigest(set))...)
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

func (r *manifestResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state := attributesOf(req.State.Raw)
	set, cluster, err := r.open(state)
	if err != nil {
		r.connection.reportFailure(&resp.Diagnostics, "delete", set.SetID, err)
		return
	}
	entry := r.ledger.lock(set.SetID)
	defer entry.Unlock()

	// Replacing a resource whose create failed should finish that work, not undo it.
	successor, _ := req.Private.GetKey(ctx, successorKey)
	entry.handedOver = state["summary"].IsNull() && bytes.Equal(successor, markOf(set.SetID))
	if entry.handedOver || entry.applied {
		return
	}
	set.RenamedFrom = unfinishedRename(ctx, req.Private)
	set.Objects, _ = state.objects() // They matter only if the record is lost.
	report, err := cluster.Perform(ctx, manifest.Request{Set: set, Delete: true, Keep: state.keeps(), Lock: r.connection.lock})
	warn(&resp.Diagnostics, set.SetID, report.Warnings)
	r.connection.reportFailure(&resp.Diagnostics, "delete", set.SetID, err)
}
