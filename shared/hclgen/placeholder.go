package hclgen

import (
	"slices"
	"strings"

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

// placeholder returns a value of the input's type. It is never null, which
// Terraform would take for a value. Where the input's validation rejects the
// plain placeholder, a collection of one or a constant that it names is tried.
func (v *Variable) placeholder() any {
	plain := placeholderOf(v.constraint)
	candidates := []any{plain}
	switch name, inner := typeCall(v.constraint); name {
	case "list", "set":
		candidates = append(candidates, []any{placeholderOf(inner)})
	case "map":
		candidates = append(candidates, emit.Object{{Key: todo, Value: placeholderOf(inner)}})
	case "number":
		candidates = append(candidates, v.namedConstants(cty.Number)...)
	case "string", "any":
		candidates = append(append(candidates, strings.ToLower(todo)), v.namedConstants(cty.String)...)
	}
	for _, candidate := range candidates {
		if !v.rejects(candidate) {
			return candidate
		}
	}
	return plain
}

// typeCall splits list(string) into "list" and its argument, which may be nil.
func typeCall(constraint hcl.Expression) (string, hcl.Expression) {
	if constraint == nil {
		return "any", nil
	}
	if call, ok := constraint.(*hclsyntax.FunctionCallExpr); ok && len(call.Args) > 0 {
		return call.Name, call.Args[0]
	}
	return hcl.ExprAsKeyword(constraint), nil
}

func placeholderOf(constraint hcl.Expression) any {
	switch name, inner := typeCall(constraint); name {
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
			if name, _ := typeCall(item.ValueExpr); name == "optional" {
				continue
			}
			name, _ := constantString(item.KeyExpr)
			object = append(object, emit.Field{Key: name, Value: placeholderOf(item.ValueExpr)})
		}
	}
	return object
}

// namedConstants returns the constants of one type in the input's validation
// conditions, and the number after each number, for a condition such as "> 0".
func (v *Variable) namedConstants(of cty.Type) []any {
	var constants []any
	for _, validation := range v.validations {
		condition, ok := config.Arguments(validation.Body)["condition"].(hclsyntax.Node)
		if !ok {
			continue
		}
		_ = hclsyntax.VisitAll(condition, func(node hclsyntax.Node) hcl.Diagnostics {
			if literal, ok := node.(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == of {
				constants = append(constants, goValue(literal.Val))
				if of == cty.Number {
					constants = append(constants, goValue(literal.Val.Add(cty.NumberIntVal(1))))
				}
			}
			return nil
		})
	}
	return constants
}

// rejects reports whether a validation condition that can be evaluated here is false.
func (v *Variable) rejects(candidate any) bool {
	if len(v.validations) == 0 {
		return false
	}
	value, err := evaluated(candidate)
	scope := &hcl.EvalContext{
		Variables: map[string]cty.Value{"var": cty.ObjectVal(map[string]cty.Value{v.Name: value})},
		Functions: conditionFunctions,
	}
	return err != nil || slices.ContainsFunc(v.validations, func(validation *hcl.Block) bool {
		condition := config.Arguments(validation.Body)["condition"]
		if condition == nil {
			return false
		}
		result, diags := condition.Value(scope)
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
