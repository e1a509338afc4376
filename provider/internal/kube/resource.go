package kube

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"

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
func (r *manifestResource) open(v tfvalue.Object) (manifest.Set, *manifest.Cluster, error) {
	set, err := setOf(v)
	if err != nil {
		return set, nil, err
	}
	cluster, err := r.connection.cluster()
	return set, cluster, err
}
