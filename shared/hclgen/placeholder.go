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
	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/emit"
)

const todo = "TODO"

// placeholder returns a value of the input's type. It is never null, which
// Terraform would take for a value. Where the input's validation rejects the
// plain placeholder but accepts a constant that it names, that constant is used.
func (v *Variable) placeholder() any {
	plain := placeholderOf(v.constraint)
	var first cty.Value
	switch plain := plain.(type) {
	case string:
		first = cty.StringVal(plain)
	case int:
		first = cty.NumberIntVal(int64(plain))
	default:
		return plain
	}
	for _, candidate := range append([]cty.Value{first}, v.namedConstants()...) {
		if candidate.Type() == first.Type() && !v.rejects(candidate) {
			return goValue(candidate)
		}
	}
	return plain
}

func placeholderOf(constraint hcl.Expression) any {
	if constraint == nil {
		return todo
	}
	name := hcl.ExprAsKeyword(constraint)
	var inner hcl.Expression
	if call, ok := constraint.(*hclsyntax.FunctionCallExpr); ok && len(call.Args) > 0 {
		name, inner = call.Name, call.Args[0]
	}
	switch name {
	case "number":
		return 0
	case "bool":
		return false
	case "list", "set", "tuple":
		list := []any{}
		if tuple, ok := inner.(*hclsyntax.TupleConsExpr); ok {
			for _, item := range tuple.Exprs {
				list = append(list, placeholderOf(item))
			}
		}
		return list
	case "map":
		return emit.Object{}
	case "object":
		return requiredAttributes(inner)
	}
	return todo
}

func requiredAttributes(attributes hcl.Expression) emit.Object {
	object := emit.Object{}
	if cons, ok := attributes.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range cons.Items {
			if call, ok := item.ValueExpr.(*hclsyntax.FunctionCallExpr); ok && call.Name == "optional" {
				continue
			}
			name, _ := constantString(item.KeyExpr)
			object = append(object, emit.Field{Key: name, Value: placeholderOf(item.ValueExpr)})
		}
	}
	return object
}

// namedConstants returns the strings and numbers in the input's validation
// conditions, and the number after each, for a condition such as "> 0".
func (v *Variable) namedConstants() []cty.Value {
	var constants []cty.Value
	for _, validation := range v.validations {
		condition, ok := config.Arguments(validation.Body)["condition"].(hclsyntax.Node)
		if !ok {
			continue
		}
		_ = hclsyntax.VisitAll(condition, func(node hclsyntax.Node) hcl.Diagnostics {
			if literal, ok := node.(*hclsyntax.LiteralValueExpr); ok && !literal.Val.IsNull() {
				constants = append(constants, literal.Val)
				if literal.Val.Type() == cty.Number {
					constants = append(constants, literal.Val.Add(cty.NumberIntVal(1)))
				}
			}
			return nil
		})
	}
	return constants
}

// rejects reports whether a validation condition that can be evaluated here is false.
func (v *Variable) rejects(value cty.Value) bool {
	return slices.ContainsFunc(v.validations, func(validation *hcl.Block) bool {
		condition := config.Arguments(validation.Body)["condition"]
		if condition == nil {
			return false
		}
		result, diags := condition.Value(&hcl.EvalContext{
			Variables: map[string]cty.Value{"var": cty.ObjectVal(map[string]cty.Value{v.Name: value})},
			Functions: map[string]function.Function{
				"can": tryfunc.CanFunc, "contains": stdlib.ContainsFunc, "floor": stdlib.FloorFunc,
				"lower": stdlib.LowerFunc, "upper": stdlib.UpperFunc, "regex": stdlib.RegexFunc,
			},
		})
		return !diags.HasErrors() && result.RawEquals(cty.False)
	})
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
