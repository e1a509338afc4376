// Package tfvalue reads and writes Terraform's values by attribute name, and decodes options from them.
package tfvalue

import (
	"encoding/json"
	"math/big"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Plain converts a fully known value as encoding/json would decode it, with numbers as json.Number.
func Plain(value tftypes.Value) any {
	var (
		text    string
		flag    bool
		number  big.Float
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
	case value.As(&number) == nil:
		return json.Number(number.Text('f', -1))
	case value.As(&items) == nil:
		list := make([]any, len(items))
		for i, item := range items {
			list[i] = Plain(item)
		}
		return list
	case value.As(&entries) == nil:
		mapping := make(map[string]any, len(entries))
		for name, entry := range entries {
			mapping[name] = Plain(entry)
		}
		return mapping
	}
	return nil
}
