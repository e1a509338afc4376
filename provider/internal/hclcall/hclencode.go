package hclcall

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
)

type hclEncode struct{}

var _ function.Function = hclEncode{}

func (hclEncode) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "hclencode"
}

func (hclEncode) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: "Write a value as HCL",
		MarkdownDescription: "Returns an HCL expression that evaluates to the value, laid out as `terraform fmt` would. " +
			"`${` and `%{` in text are escaped, and text of several whole lines becomes a heredoc. " +
			"Keys are sorted, sets are written as lists, and maps as objects. " +
			"The result ends in a newline only when it is a heredoc, which needs one.",
		Parameters: []function.Parameter{
			function.DynamicParameter{Name: "value", AllowNullValue: true, MarkdownDescription: "Any value but an infinite number."},
		},
		Return: function.StringReturn{},
	}
}

func (hclEncode) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var value types.Dynamic
	resp.Error = req.Arguments.Get(ctx, &value)
	if resp.Error != nil {
		return
	}
	text, err := hclgen.Encode(goValue(value))
	if err != nil {
		resp.Error = function.NewArgumentFuncError(0, err.Error())
		return
	}
	resp.Error = resp.Result.Set(ctx, text)
}

// goValue converts a known value to what hclgen.Encode takes. Terraform calls
// the function only once its whole argument is known.
func goValue(value attr.Value) any {
	if value.IsNull() {
		return nil
	}
	switch value := value.(type) {
	case types.Dynamic:
		return goValue(value.UnderlyingValue())
	case types.String:
		return value.ValueString()
	case types.Number:
		return value.ValueBigFloat()
	case types.Bool:
		return value.ValueBool()
	case types.Object:
		return goMap(value.Attributes())
	case types.Map:
		return goMap(value.Elements())
	case interface{ Elements() []attr.Value }:
		var list []any
		for _, item := range value.Elements() {
			list = append(list, goValue(item))
		}
		return list
	}
	return value // Encode names the type that it cannot write
}

func goMap(values map[string]attr.Value) map[string]any {
	object := make(map[string]any, len(values))
	for key, value := range values {
		object[key] = goValue(value)
	}
	return object
}
