package kube

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
)

// ModifyPlan puts what the apply will do into the attribute changes. Terraform plans
// again while it applies, and rejects a value that has changed. That refuses a saved
// plan whose files were edited, and it is why whatever the run itself may alter stays unknown.
func (r *manifestResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	diags := &resp.Diagnostics
	if req.Plan.Raw.IsNull() {
		diags.Append(resp.Private.SetKey(ctx, successorKey, nil)...)
		r.previewDeletion(ctx, diags, tfvalue.ObjectOf(req.State.Raw), "Destroying")
		return
	}
	config := tfvalue.ObjectOf(req.Config.Raw)
	set, setErr := setOf(config)
	identified := setErr == nil && config.Known("namespace")
	if identified && req.State.Raw.IsNull() {
		diags.Append(resp.Private.SetKey(ctx, successorKey, markOf(set.SetID))...)
	}

	p := planned{objects: types.ListUnknown(types.StringType), digest: types.StringUnknown()}
	if config.Known(sourceNames...) && config.Known("kustomize_allow") {
		var err error
		set.Objects, err = objectsOf(config)
		if err == nil && identified {
			err = r.ledger.notePlan(set.SetID, declaredNames(set.Objects))
		}
		if err != nil {
			diags.AddError("Invalid manifest", err.Error())
			return
		}
		p.objects, _ = types.ListValueFrom(ctx, types.StringType, declaredNames(set.Objects))
		if identified {
			p.digest = filesDigest(config, set)
		}
	}

	switch {
	case !req.Config.Raw.IsFullyKnown():
	case req.State.Raw.IsNull():
		p.changes = r.planCreate(ctx, diags, config, set)
	default:
		if settled := r.planUpdate(ctx, req, diags, set, &p); settled {
			resp.Plan.Raw = req.State.Raw
			return
		}
	}
	p.store(ctx, &resp.Plan, diags)
}

// planned holds the computed attributes of a create or an update.
type planned struct {
	objects types.List
	digest  types.String
	// changes is nil if it is not known.
	changes changes
}

func (p planned) store(ctx context.Context, plan *tfsdk.Plan, diags *diag.Diagnostics) {
	value := types.MapUnknown(linesType)
	if p.changes != nil {
		value = p.changes.value()
	}
	diags.Append(plan.SetAttribute(ctx, changesPath, value)...)
	diags.Append(plan.SetAttribute(ctx, objectsPath, p.objects)...)
	diags.Append(plan.SetAttribute(ctx, digestPath, p.digest)...)
	diags.Append(plan.SetAttribute(ctx, driftPath, drift{})...)
	diags.Append(plan.SetAttribute(ctx, summaryPath, types.StringUnknown())...)
}

// planCreate says nothing if there is no cluster to ask, since the same run may make it.
func (r *manifestResource) planCreate(ctx context.Context, diags *diag.Diagnostics, config tfvalue.Object, set manifest.Set) changes {
	cluster, err := r.connection.cluster()
	if err != nil {
		return nil
	}
	if predecessor := r.ledger.stateOf(set.SetID); predecessor != nil {
		r.previewDeletion(ctx, diags, predecessor, "Replacing")
		return nil
	}
	report, err := r.check(ctx, diags, cluster, set)
	if err != nil {
		if !errors.Is(err, manifest.ErrUnreachable) {
			reportUncompared(diags, set.SetID, err)
		}
		return nil
	}
	if report.SetExisted || len(report.Missing) > 0 { // Another resource may delete the set first, or bring what is missing.
		warnOfChanges(diags, set, report, manifest.Created)
		return nil
	}
	return r.ledger.withMoves(set, report, plannedChanges(diags, config, set, report))
}

// planUpdate fills in p.changes, or reports that there is nothing to do.
func (r *manifestResource) planUpdate(ctx context.Context, req resource.ModifyPlanRequest, diags *diag.Diagnostics, set manifest.Set, p *planned) (settled bool) {
	config, state := tfvalue.ObjectOf(req.Config.Raw), tfvalue.ObjectOf(req.State.Raw)
	r.ledger.noteState(set.SetID, state)
	sameSettings := haveSameSettings(config, state)
	objects, _ := p.objects.ToTerraformValue(ctx) // A list of text always converts.
	asApplied := sameSettings && state["objects"].Equal(objects) && state.Has("summary")

	var report manifest.Report
	previous, cluster, err := r.open(state)
	if err == nil {
		set.RenamedFrom = renamedFrom(ctx, req.Private, previous.SetID, set.SetID)
		report, err = r.check(ctx, diags, cluster, set)
	}
	if r.connection.skips(err) {
		return asApplied && (!state.Has("files_digest") || state.Get("files_digest") == p.digest.ValueString())
	}
	if err != nil {
		reportUncompared(diags, set.SetID, err)
		return false
	}

	drifted, _ := state.Get("drift").(map[string]any)
	isPinned := state.Has("content_wo_version") && !slices.ContainsFunc(report.Results, func(result manifest.Result) bool { return result.Drifted })
	if asApplied && len(drifted) == 0 && (isPinned || !report.Changed()) {
		return true
	}
	if len(report.Missing) > 0 {
		warnOfChanges(diags, set, report, "")
		return false
	}

	p.changes = plannedChanges(diags, config, set, report)
	switch refreshed := lastRefresh(ctx, req.Private); {
	case refreshed == nil || !sameSettings:
	case refreshed.FilesDigest == p.digest.ValueString():
		r.ledger.noteUnplanned(set.SetID, p.changes.beyond(refreshed.Changes))
		p.changes = refreshed.Changes
	default:
		diags.AddWarning(title("The files of the set %s have changed since the last refresh", set.SetID),
			"If you are applying a saved plan, Terraform refuses it as inconsistent. That is intended, and nothing is applied. Make a new plan.")
	}
	p.changes = r.ledger.withMoves(set, report, p.changes)
	return false
}

// check takes what is missing for the work of another resource, and does not warn of it.
func (r *manifestResource) check(ctx context.Context, diags *diag.Diagnostics, cluster *manifest.Cluster, set manifest.Set) (manifest.Report, error) {
	report, err := cluster.Perform(ctx, manifest.Request{Set: set, Check: true, Tentative: true, OthersMayGo: true})
	for _, result := range report.Results {
		if result.Action == manifest.Deleted && result.Note != "" {
			report.Warnings = append(report.Warnings, result.ID.String()+": "+result.Note)
		}
	}
	warn(diags, set.SetID, slices.DeleteFunc(report.Warnings, func(warning string) bool { return slices.Contains(report.Missing, warning) }))
	return report, err
}

// plannedChanges leaves the values of content_wo to a warning, which is not stored.
func plannedChanges(diags *diag.Diagnostics, config tfvalue.Object, set manifest.Set, report manifest.Report) changes {
	isWriteOnly := config.Has("content_wo")
	if isWriteOnly && set.ShowValues {
		warnOfChanges(diags, set, report, manifest.Created)
	}
	return changesOf(report, set.ShowValues && !isWriteOnly)
}

// warnOfChanges shows what the attribute cannot, unless all of it is the expected action.
func warnOfChanges(diags *diag.Diagnostics, set manifest.Set, report manifest.Report, expected manifest.Action) {
	if slices.ContainsFunc(report.Results, func(result manifest.Result) bool {
		return result.Action != manifest.Unchanged && result.Action != expected
	}) {
		diags.AddWarning(title("The set %s will change", set.SetID), changesOf(report, set.ShowValues).String())
	}
}

// reportUncompared fails the plan only for what no other resource of the run could cure.
func reportUncompared(diags *diag.Diagnostics, set manifest.SetID, err error) {
	if errors.Is(err, manifest.ErrMalformed) {
		diags.AddError(title("The manifest of the set %s is invalid", set), err.Error())
		return
	}
	diags.AddWarning(title("The set %s could not be compared with the cluster", set), err.Error()+"\n\nThe apply will fail if this is still so.")
}
