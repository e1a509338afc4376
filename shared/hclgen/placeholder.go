package hclgen

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/config"
	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/emit"
)

const todo = "TODO"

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
	return err != nil || v.brokenRule(value) != nil
}
