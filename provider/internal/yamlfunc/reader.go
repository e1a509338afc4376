package yamlfunc

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// The positions of the arguments.
const (
	textArgument = iota
	dialectArgument
)

// A reader is a function from a text and a dialect to a value.
type reader struct {
	name, summary, description string
	// text describes the first parameter.
	text string
	read func(text string, d yaml11.Dialect) (*yaml11.Node, error)
}

var _ function.Function = reader{}

func (r reader) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = r.name
}

func (r reader) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary:             r.summary,
		MarkdownDescription: r.description,
		Parameters: []function.Parameter{
			function.StringParameter{Name: "text", MarkdownDescription: r.text},
			function.StringParameter{
				Name: "dialect",
				MarkdownDescription: "One of `spec`, `ansible`, `kubernetes`, `terraform`, `cloudformation` and `1.2`. " +
					"`cloudformation` follows published observations and is not tested against the service.",
			},
		},
		Return: function.DynamicReturn{},
	}
}

func (r reader) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var text, name string
	resp.Error = req.Arguments.Get(ctx, &text, &name)
	if resp.Error != nil {
		return
	}
	dialect, err := yaml11.ParseDialect(name)
	if err != nil {
		resp.Error = function.NewArgumentFuncError(dialectArgument, err.Error())
		return
	}
	node, err := r.read(text, dialect)
	if err != nil {
		resp.Error = function.NewArgumentFuncError(textArgument, err.Error())
		return
	}
	value, err := terraformValue(ctx, node, dialect)
	if err != nil {
		resp.Error = function.NewArgumentFuncError(textArgument, err.Error())
		return
	}
	result, isDynamic := value.(types.Dynamic)
	if !isDynamic {
		result = types.DynamicValue(value)
	}
	resp.Error = resp.Result.Set(ctx, result)
}
