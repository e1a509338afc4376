package kube

import (
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// attributes holds the values of an object or a block, by name.
type attributes map[string]tftypes.Value

// attributesOf returns none for a null or unknown object.
func attributesOf(object tftypes.Value) attributes {
	var values map[string]tftypes.Value
	_ = object.As(&values) // It fails only for an unknown object.
	return values
}

// known reports whether each of the named attributes is known, or absent.
func (a attributes) known(names ...string) bool {
	for _, name := range names {
		if value, ok := a[name]; ok && !value.IsFullyKnown() {
			return false
		}
	}
	return true
}

// decode stores the known values of the options in their fields.
func (a attributes) decode(options option.Set) error {
	values := map[string]any{}
	for _, o := range options {
		if value, ok := a[o.Name]; ok && value.IsFullyKnown() {
			values[o.Name] = tfvalue.Plain(value)
		}
	}
	return options.Decode(values)
}
