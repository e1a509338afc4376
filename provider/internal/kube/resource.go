package kube

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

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
	set, report, err := r.apply(ctx, req.Config, nil)
	// After a partial failure the resource is kept, as tainted, so that a destroy finds what was written.
	if err == nil || report.Changed() {
		resp.State.Raw = req.Plan.Raw
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, objectsPath, declaredNames(set.Objects))...)
		finish(ctx, &resp.State, &resp.Diagnostics, report, err)
	}
	diagnose(&resp.Diagnostics, "apply", set, report, err)
}

func (r *manifestResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	previous, _ := attributesOf(req.State.Raw).set() // It was valid when it was stored.
	next, _ := attributesOf(req.Config.Raw).set()    // apply reports its faults.
	set, report, err := r.apply(ctx, req.Config, renamedFrom(ctx, req.Private, previous.SetID, next.SetID))
	if err != nil && report.Changed() && set.Record() != previous.Record() {
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, renamingKey, markOf(set.SetID))...)
	}
	if err == nil {
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, renamingKey, nil)...)
		resp.State.Raw = req.Plan.Raw
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, objectsPath, declaredNames(set.Objects))...)
	}
	finish(ctx, &resp.State, &resp.Diagnostics, report, err)
	diagnose(&resp.Diagnostics, "apply", set, report, err)
}

// apply takes the set's previous identity, or nil for a create.
func (r *manifestResource) apply(ctx context.Context, config tfsdk.Config, previous *manifest.SetID) (manifest.Set, manifest.Report, error) {
	values := attributesOf(config.Raw)
	set, cluster, err := r.open(values)
	if err == nil {
		set.Objects, err = values.objects()
	}
	if err != nil {
		return set, manifest.Report{}, err
	}
	set.RenamedFrom = previous

	entry := r.ledger.lock(set.SetID)
	defer entry.Unlock()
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

// refuseForeignSet keeps a create or a rename from pruning the members of a set
// that happens to have the new name.
func refuseForeignSet(ctx context.Context, cluster *manifest.Cluster, set manifest.Set) error {
	if _, err := cluster.Members(ctx, set.SetID); errors.Is(err, manifest.ErrNoSet) {
		return nil
	}
	var own []manifest.ID
	if set.RenamedFrom != nil {
		own, _ = cluster.Members(ctx, *set.RenamedFrom) // The plan reports a record that cannot be read.
	}
	report, err := cluster.Plan(ctx, set)
	report.Results = slices.DeleteFunc(report.Results, func(result manifest.Result) bool {
		return result.Action != manifest.Deleted || slices.Contains(own, result.ID)
	})
	if err != nil || len(report.Results) == 0 {
		return err
	}
	return fmt.Errorf("the cluster already has a set %s, and applying this manifest would prune its members. "+
		"Choose another name, import the set, or set takeover.\n\n%s", set.SetID, indented(report.Diff()))
}

// finish leaves summary null after a failure, which makes the next plan an update.
func finish(ctx context.Context, state *tfsdk.State, diags *diag.Diagnostics, report manifest.Report, err error) {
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
		diagnose(&resp.Diagnostics, "delete", set, manifest.Report{}, err)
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
	report, err := cluster.Perform(ctx, manifest.Request{Set: set, Delete: true, Lock: r.connection.lock})
	diagnose(&resp.Diagnostics, "delete", set, report, err)
}

// ImportState takes NAME or NAMESPACE/NAME.
func (r *manifestResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	set := manifest.SetID{Name: req.ID}
	if namespace, name, ok := strings.Cut(req.ID, "/"); ok {
		set = manifest.SetID{Name: name, Namespace: namespace}
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("namespace"), namespace)...)
	}
	var members []manifest.ID
	cluster, err := r.connection.cluster()
	if err == nil {
		members, err = cluster.Members(ctx, set)
	}
	if err != nil {
		resp.Diagnostics.AddError("Cannot import the set "+req.ID,
			err.Error()+"\n\nThe ID is NAME, or NAMESPACE/NAME for a set that has a namespace.")
		return
	}
	names := make([]string, len(members))
	for i, id := range members {
		names[i] = id.String()
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("name"), set.Name)...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, objectsPath, names)...)
}

func diagnose(diags *diag.Diagnostics, verb string, set manifest.Set, report manifest.Report, err error) {
	warn(diags, set, report)
	if err != nil {
		diags.AddError(fmt.Sprintf("Cannot %s the set %s", verb, set.Name), err.Error())
	}
}

// warn gives one warning for each set, since Terraform shows only the first of those with one title.
func warn(diags *diag.Diagnostics, set manifest.Set, report manifest.Report) {
	if len(report.Warnings) > 0 {
		diags.AddWarning("Warnings for the set "+set.Name, strings.Join(report.Warnings, "\n"))
	}
}

// indented keeps Terraform from wrapping the lines.
func indented(lines string) string {
	return "  " + strings.ReplaceAll(strings.TrimSuffix(lines, "\n"), "\n", "\n  ")
}
