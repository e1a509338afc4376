package hclcall

import "github.com/ensure-suite/terraform-provider-ensure/provider/internal/feature"

// Feature returns what this package adds to the provider.
func Feature() feature.Feature { return feature.Feature{} }
