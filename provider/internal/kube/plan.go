package kube

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
)

// drift is the attribute of that name.
type drift = map[string][]string

const (
	missing  = "(missing)"
	unwanted = "(not in the manifest)"
)

func driftOf(report manifest.Report) drift {
	found := drift{}
	for _, result := range report.Results {
		switch name := result.ID.String(); result.Action {
		case manifest.Created:
			found[name] = []string{missing}
		case manifest.Deleted:
			found[name] = []string{unwanted}
		case manifest.Updated:
			found[name] = []string{}
			for _, change := range result.Fields {
				found[name] = append(found[name], change.Path)
			}
		}
	}
	return found
}

// Read never removes the resource: what is missing is drift, and an update brings it back.
func (r *manifestResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	if !r.connection.known {
		return
	}
	state := attributesOf(req.State.Raw)
	set, cluster, err := r.open(state)
	if err == nil {
		_, err = cluster.Members(ctx, set.SetID)
	}
	recordLost := errors.Is(err, manifest.ErrNoSet)
	if err != nil && !recordLost {
		resp.Diagnostics.AddError("Cannot refresh the set "+set.Name, err.Error())
		return
	}

	// The configuration may have replaced this manifest with one that has no
	// such fault, so faults are left to the plan.
	var report manifest.Report
	if set.Objects, err = state.objects(); err == nil {
		report, _ = cluster.Plan(ctx, set)
	}
	found := driftOf(report)
	if recordLost {
		found[set.Record().String()] = []string{missing}
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, driftPath, found)...)
}

// ModifyPlan keeps what it learns from the cluster out of the planned values.
// Terraform plans again while it applies, and rejects a value that has changed.
func (r *manifestResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, successorKey, nil)...)
		return
	}
	config := attributesOf(req.Config.Raw)
	resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, driftPath, drift{})...)
	set, setErr := config.set()
	identified := setErr == nil && config.known("namespace")
	if identified && req.State.Raw.IsNull() {
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, successorKey, markOf(set.SetID))...)
	}

	if config.known(sourceNames...) {
		var err error
		if set.Objects, err = config.objects(); err == nil && identified {
			err = r.ledger.notePlan(set.SetID, declaredNames(set.Objects))
		}
		if err != nil {
			resp.Diagnostics.AddError("Invalid manifest", err.Error())
			return
		}
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, objectsPath, declaredNames(set.Objects))...)
	} else {
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, objectsPath, types.ListUnknown(types.StringType))...)
	}

	if req.State.Raw.IsNull() {
		return
	}
	settled := req.Config.Raw.IsFullyKnown() && r.compare(ctx, req, resp, set)
	if !settled || !resp.Plan.Raw.Equal(req.State.Raw) || attributesOf(req.State.Raw)["summary"].IsNull() {
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, summaryPath, types.StringUnknown())...)
	}
}

// compare reports whether the cluster holds the set as it is, and says in a
// warning what differs, unless the drift attribute shows just that.
func (r *manifestResource) compare(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse, set manifest.Set) bool {
	var report manifest.Report
	previous, cluster, err := r.open(attributesOf(req.State.Raw))
	if err == nil {
		set.RenamedFrom = renamedFrom(ctx, req.Private, previous.SetID, set.SetID)
		report, err = cluster.Plan(ctx, set)
	}
	warn(&resp.Diagnostics, set, report)
	if err != nil {
		// Another resource of this run may bring what is lacking, such as the cluster or a CRD.
		resp.Diagnostics.AddWarning(fmt.Sprintf("The set %s could not be compared with the cluster", set.Name),
			err.Error()+"\n\nAn update is planned, and will fail if this is still so.")
		return false
	}

	if onlyPinnedContentDiffers(req, resp) && !slices.ContainsFunc(report.Results, func(result manifest.Result) bool { return result.Drifted }) {
		return true
	}
	var refreshed drift
	resp.Diagnostics.Append(req.State.GetAttribute(ctx, driftPath, &refreshed)...)
	recreates := slices.ContainsFunc(report.Results, func(result manifest.Result) bool { return result.Recreated })
	if report.Changed() && (set.ShowValues || recreates || !maps.EqualFunc(refreshed, driftOf(report), slices.Equal)) {
		resp.Diagnostics.AddWarning(fmt.Sprintf("The set %s will change", set.Name), indented(report.Diff()))
	}
	return !report.Changed()
}

func onlyPinnedContentDiffers(req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) bool {
	state := attributesOf(req.State.Raw)
	return !state["content_wo_version"].IsNull() && !state["summary"].IsNull() && resp.Plan.Raw.Equal(req.State.Raw)
}

// successorKey is private data that the plan of a create leaves. In a
// replacement, Terraform hands it to the predecessor's Delete too.
const successorKey = "successor"

// markOf returns a set as private data, which must be JSON.
func markOf(set manifest.SetID) []byte { return []byte(strconv.Quote(set.String())) }
