package hclgen

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/emit"
)

// Encode returns an HCL expression that evaluates to exactly value, which is
// built of nil, bool, string, int, int64, uint64, float64, json.Number,
// *big.Int, *big.Float, []any and map[string]any. Keys are sorted.
//
// The expression can stand anywhere: it ends in a newline only when it is a
// heredoc, which needs one. Infinity, NaN, and text that Terraform would alter
// (invalid UTF-8, or not in Unicode normal form C) are errors.
func Encode(value any) (string, error) {
	text, err := emit.Value(value, 0)
	if err != nil {
		return "", err
	}
	if strings.HasPrefix(text, "<<") {
		return text + "\n", nil
	}
	return emit.FormatExpression(text), nil
}

// evaluated returns what Terraform will make of value once it is written.
func evaluated(value any) (cty.Value, error) {
	text, err := Encode(value)
	if err != nil {
		return cty.DynamicVal, err
	}
	expr, diags := hclsyntax.ParseExpression([]byte(text), "value", hcl.InitialPos)
	result, more := expr.Value(nil)
	diags = diags.Extend(more)
	if diags.HasErrors() {
		return cty.DynamicVal, diags
	}
	return result, nil
}

// goValue converts a known value to what Encode takes.
func goValue(value cty.Value) any {
	switch t := value.Type(); {
	case value.IsNull():
		return nil
	case t == cty.String:
		return value.AsString()
	case t == cty.Number:
		return value.AsBigFloat()
	case t == cty.Bool:
		return value.True()
	case t.IsObjectType() || t.IsMapType():
		object := map[string]any{}
		for key, item := range value.AsValueMap() {
			object[key] = goValue(item)
		}
		return object
	}
	list := []any{}
	for _, item := range value.AsValueSlice() {
		list = append(list, goValue(item))
	}
	return list
}
