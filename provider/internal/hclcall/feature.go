// Package hclcall is the data source ensure_module_call and the function hclencode.
package hclcall

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/function"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/feature"
)

// Feature returns what this package adds to the provider.
func Feature() feature.Feature {
	return feature.Feature{
		DataSources: []func() datasource.DataSource{func() datasource.DataSource { return moduleCall{} }},
		Functions:   []func() function.Function{func() function.Function { return hclEncode{} }},
	}
}
