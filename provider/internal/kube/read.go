package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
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
		case manifest.Deleted, manifest.Kept:
			found[name] = []string{unwanted}
		case manifest.Updated:
			found[name] = fieldLines(result, false)
		}
	}
	return found
}

// refreshKey is private data: a refresh that found changes. It travels with a
// saved plan, so it is the one thing that planning again at the apply can rely on.
const refreshKey = "refresh"

type refresh struct {
	FilesDigest string  `json:"files_digest"`
	Changes     changes `json:"changes"`
}

// lastRefresh returns nil if there is none.
func lastRefresh(ctx context.Context, private privateData) (found *refresh) {
	stored, _ := private.GetKey(ctx, refreshKey)
	if json.Unmarshal(stored, &found) != nil {
		return nil
	}
	return found
}

// Read never removes the resource: what is missing is drift, and an update brings it back.
func (r *manifestResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	if !r.connection.known {
		return
	}
	state := tfvalue.ObjectOf(req.State.Raw)
	set, cluster, err := r.open(state)
	if err == nil {
		_, err = members(ctx, cluster, set.SetID, set.Timeout)
	}
	recordLost := errors.Is(err, manifest.ErrNoSet)
	if err != nil && !recordLost {
		r.connection.reportFailure(&resp.Diagnostics, "refresh", set.SetID, err)
		return
	}

	// The configuration may have replaced this manifest with one that has no
	// such fault, so faults are left to the plan.
	var report manifest.Report
	set.Objects, err = objectsOf(state)
	if err == nil {
		report, err = cluster.Perform(ctx, manifest.Request{Set: set, Check: true, OthersMayGo: true})
	}
	if errors.Is(err, manifest.ErrUnreachable) {
		r.connection.reportFailure(&resp.Diagnostics, "refresh", set.SetID, err)
		return
	}
	found := driftOf(report)
	if recordLost {
		found[set.Record().String()] = []string{missing}
	}
	var stored []byte
	if err == nil && report.Changed() {
		stored, _ = json.Marshal(refresh{filesDigest(state, set).ValueString(), changesOf(report, set.ShowValues)}) // It holds only text.
	}
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, refreshKey, stored)...)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, driftPath, found)...)
}

// shortestRead is what reading a record is given, however short the set's timeout.
const shortestRead = time.Second

func members(ctx context.Context, cluster *manifest.Cluster, set manifest.SetID, timeout time.Duration) ([]manifest.ID, error) {
	ctx, cancel := context.WithTimeout(ctx, max(cmp.Or(timeout, manifest.DefaultTimeout), shortestRead))
	defer cancel()
	return cluster.Members(ctx, set)
}
