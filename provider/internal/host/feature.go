// Package host maps the engine's kinds to Terraform resources. One lifecycle
// serves them all, and each schema comes from the registry of kinds.
package host

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/feature"
)

// Feature returns what this package adds to the provider.
func Feature() feature.Feature {
	p := &process{}
	f := feature.Feature{
		Attributes: providerAttributes(),
		Configure:  p.hosts.configure,
		Close:      p.creates.confirm,
		DataSources: []func() datasource.DataSource{
			func() datasource.DataSource { return driftSource{p} },
			func() datasource.DataSource { return fileSource{p} },
		},
		EphemeralResources: []func() ephemeral.EphemeralResource{func() ephemeral.EphemeralResource { return fileSecret{p} }},
	}
	for _, d := range definitions() {
		r := &hostResource{definition: d, process: p}
		f.Resources = append(f.Resources, func() resource.Resource { return r })
	}
	return f
}
