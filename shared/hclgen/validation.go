package hclgen

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/config"
)

// conditionFunctions are those that validation conditions use most.
var conditionFunctions = map[string]function.Function{
	"can": tryfunc.CanFunc, "contains": stdlib.ContainsFunc, "floor": stdlib.FloorFunc, "length": lengthFunc,
	"lower": stdlib.LowerFunc, "upper": stdlib.UpperFunc, "regex": stdlib.RegexFunc,
}

// lengthFunc, like Terraform's, also takes strings and objects.
var lengthFunc = function.New(&function.Spec{
	Params: []function.Parameter{{Type: cty.DynamicPseudoType}},
	Type:   function.StaticReturnType(cty.Number),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		if args[0].Type() == cty.String {
			return stdlib.Strlen(args[0])
		}
		return args[0].Length(), nil
	},
})

// brokenRule returns the first validation block whose condition can be evaluated
// here and is false, or nil.
func (v *Variable) brokenRule(value cty.Value) *hcl.Block {
	scope := &hcl.EvalContext{
		Variables: map[string]cty.Value{"var": cty.ObjectVal(map[string]cty.Value{v.Name: value})},
		Functions: conditionFunctions,
	}
	for _, validation := range v.validations {
		condition := config.Arguments(validation.Body)["condition"]
		if condition == nil || !isSelfContained(condition, v.Name) {
			continue
		}
		if result, diags := condition.Value(scope); !diags.HasErrors() && result.RawEquals(cty.False) {
			return validation
		}
	}
	return nil
}

// isSelfContained reports whether a condition uses only the input and the
// functions that are known here. Inside can(), any other would pass for false.
func isSelfContained(condition hcl.Expression, input string) bool {
	node, native := condition.(hclsyntax.Node)
	if !native {
		return false
	}
	known := !slices.ContainsFunc(condition.Variables(), func(reference hcl.Traversal) bool {
		return reference.RootName() != "var" || len(reference) < 2 || !isAttribute(reference[1], input)
	})
	_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			_, found := conditionFunctions[call.Name]
			known = known && found
		}
		return nil
	})
	return known
}

func isAttribute(step hcl.Traverser, name string) bool {
	attribute, ok := step.(hcl.TraverseAttr)
	return ok && attribute.Name == name
}

// rules returns the constant error messages of the input's validation blocks.
func (v *Variable) rules() []string {
	var messages []string
	for _, validation := range v.validations {
		if message, ok := constantString(config.Arguments(validation.Body)["error_message"]); ok {
			messages = append(messages, message)
		}
	}
	return messages
}
