// Package feature is how a part of the provider plugs into it.
package feature

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
)

// A Feature is what one package adds to the provider. Any field may be nil.
// Its resources reach what Configure learned by closing over the same value.
type Feature struct {
	// Attributes and Blocks go into the provider block.
	Attributes map[string]schema.Attribute
	Blocks     map[string]schema.Block
	// Configure gets the whole provider block.
	Configure func(context.Context, tfsdk.Config) diag.Diagnostics
	// Close is called when Terraform has done with the provider.
	Close func()

	Resources          []func() resource.Resource
	DataSources        []func() datasource.DataSource
	EphemeralResources []func() ephemeral.EphemeralResource
	Functions          []func() function.Function
}
