package kube

import (
	"bytes"
	"context"
	"slices"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
)

func (r *manifestResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state := tfvalue.ObjectOf(req.State.Raw)
	set, cluster, err := r.open(state)
	if err != nil {
		r.connection.reportFailure(&resp.Diagnostics, "delete", set.SetID, err)
		return
	}
	entry := r.ledger.lock(set.SetID)
	defer entry.Unlock()

	// Replacing a resource whose create failed should finish that work, not undo it.
	successor, _ := req.Private.GetKey(ctx, successorKey)
	entry.handedOver = !state.Has("summary") && bytes.Equal(successor, markOf(set.SetID))
	if entry.handedOver || entry.applied {
		return
	}
	set.RenamedFrom = unfinishedRename(ctx, req.Private)
	set.Objects, _ = objectsOf(state) // They matter only if the record is lost.
	report, err := cluster.Perform(ctx, manifest.Request{Set: set, Delete: true, Keep: keepsObjects(state), Lock: r.connection.lock})
	warn(&resp.Diagnostics, set.SetID, report.Warnings)
	r.connection.reportFailure(&resp.Diagnostics, "delete", set.SetID, err)
}

// previewDeletion warns, since a destroy has no planned values, of whatever goes or stays besides the members.
func (r *manifestResource) previewDeletion(ctx context.Context, diags *diag.Diagnostics, state tfvalue.Object, doing string) {
	set, cluster, err := r.open(state)
	if err != nil || keepsObjects(state) {
		return
	}
	report, _ := cluster.Perform(ctx, manifest.Request{Set: set, Delete: true, Check: true, OthersMayGo: true}) // The destroy reports any fault.
	warn(diags, set.SetID, report.Warnings)
	report.Results = slices.DeleteFunc(report.Results, func(result manifest.Result) bool { return len(result.TakesAlong) == 0 })
	if report.Changed() {
		diags.AddWarning(title(doing+" the set %s deletes more than its members", set.SetID), indented(report.Diff()))
	}
}

// successorKey is private data that the plan of a create leaves. In a
// replacement, Terraform hands it to the predecessor's Delete too.
const successorKey = "successor"

// markOf returns a set as private data, which must be JSON.
func markOf(set manifest.SetID) []byte { return []byte(strconv.Quote(set.String())) }
