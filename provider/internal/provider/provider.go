// Package provider joins the features into one provider.
package provider

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/feature"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/hclcall"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/host"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/inventory"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/kube"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfschema"
	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/yamlfunc"
)

type ensureProvider struct {
	version  string
	features []feature.Feature
}

var (
	_ provider.ProviderWithFunctions          = (*ensureProvider)(nil)
	_ provider.ProviderWithEphemeralResources = (*ensureProvider)(nil)
)

// New returns the constructor that the framework serves.
func New(version string) func() provider.Provider {
	return func() provider.Provider {
		return &ensureProvider{version: version, features: []feature.Feature{
			host.Feature(), inventory.Feature(), kube.Feature(), hclcall.Feature(), yamlfunc.Feature(),
		}}
	}
}

// Close ends a provider from New that Terraform has done with.
func Close(p provider.Provider) {
	for _, f := range p.(*ensureProvider).features {
		if f.Close != nil {
			f.Close()
		}
	}
}

func (p *ensureProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = "ensure", p.version
}

func (p *ensureProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Manages files on hosts and manifests in Kubernetes with the engine that the Ansible collection " +
			"`ensure.core` also uses, so that each tool knows what the other wrote.",
		Attributes: map[string]schema.Attribute{},
		Blocks:     map[string]schema.Block{},
	}
	tfschema.Add(resp.Schema.Attributes, feature.Options())
	for _, f := range p.features {
		maps.Copy(resp.Schema.Attributes, f.Attributes)
		maps.Copy(resp.Schema.Blocks, f.Blocks)
	}
}

func (p *ensureProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	if _, err := feature.SkipsUnreachable(ctx, req.Config); err != nil {
		resp.Diagnostics.AddError("Invalid provider configuration", err.Error()+".")
	}
	for _, f := range p.features {
		if f.Configure != nil {
			resp.Diagnostics.Append(f.Configure(ctx, req.Config)...)
		}
	}
}

func (p *ensureProvider) Resources(context.Context) (all []func() resource.Resource) {
	for _, f := range p.features {
		all = append(all, f.Resources...)
	}
	return all
}

func (p *ensureProvider) DataSources(context.Context) (all []func() datasource.DataSource) {
	for _, f := range p.features {
		all = append(all, f.DataSources...)
	}
	return all
}

func (p *ensureProvider) EphemeralResources(context.Context) (all []func() ephemeral.EphemeralResource) {
	for _, f := range p.features {
		all = append(all, f.EphemeralResources...)
	}
	return all
}

func (p *ensureProvider) Functions(context.Context) (all []func() function.Function) {
	for _, f := range p.features {
		all = append(all, f.Functions...)
	}
	return all
}
