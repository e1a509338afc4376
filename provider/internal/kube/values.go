package kube

import (
	"github.com/hashicorp/terraform-plugin-go/tftypes"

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
			values[o.Name] = plain(value)
		}
	}
	return options.Decode(values)
}

// plain converts a known value as encoding/json would decode it. Numbers are not needed.
func plain(value tftypes.Value) any {
	var (
		text    string
		flag    bool
		items   []tftypes.Value
		entries map[string]tftypes.Value
	)
	switch {
	case value.IsNull():
		return nil
	case value.As(&text) == nil:
		return text
	case value.As(&flag) == nil:
		return flag
	case value.As(&items) == nil:
		list := make([]any, len(items))
		for i, item := range items {
			list[i] = plain(item)
		}
		return list
	case value.As(&entries) == nil:
		mapping := make(map[string]any, len(entries))
		for key, entry := range entries {
			mapping[key] = plain(entry)
		}
		return mapping
	}
	return nil
}
