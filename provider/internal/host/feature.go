// Package host maps the engine's kinds to Terraform resources. One lifecycle
// serves them all, and each schema comes from the kind's option table.
package host

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/feature"
)

// Feature returns what this package adds to the provider.
func Feature() feature.Feature {
	hosts, rivals := &hosts{}, &rivals{}
	f := feature.Feature{
		Attributes:  providerAttributes(),
		Configure:   hosts.configure,
		DataSources: []func() datasource.DataSource{func() datasource.DataSource { return &driftSource{hosts: hosts} }},
	}
	for _, d := range definitions {
		r := &hostResource{definition: d, hosts: hosts, rivals: rivals}
		f.Resources = append(f.Resources, func() resource.Resource { return r })
	}
	return f
}
