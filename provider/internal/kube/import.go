package kube

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
)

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
