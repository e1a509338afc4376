// Package kube is the resource ensure_manifest, the data source ensure_object and the provider's kubernetes block.
package kube

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/feature"
)

// Feature returns what this package adds to the provider.
func Feature() feature.Feature {
	shared := &manifestResource{connection: &connection{}, ledger: &ledger{}}
	return feature.Feature{
		Blocks:      map[string]schema.Block{blockName: connectionBlock()},
		Configure:   shared.connection.configure,
		Resources:   []func() resource.Resource{func() resource.Resource { return shared }},
		DataSources: []func() datasource.DataSource{func() datasource.DataSource { return objectSource{shared.connection} }},
	}
}
