package config

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// outlineTypes drops the optional attributes from the parsed types of
// variables. They are most of a large module, and take a hundred times as much
// memory as their text. Each type keeps its range, and so its whole text.
func outlineTypes(body *hclsyntax.Body) {
	for _, block := range body.Blocks {
		if attr := block.Body.Attributes["type"]; attr != nil && block.Type == "variable" {
			dropOptional(attr.Expr)
		}
	}
}

func dropOptional(constraint hclsyntax.Expression) {
	var inner []hclsyntax.Expression
	switch constraint := constraint.(type) {
	case *hclsyntax.FunctionCallExpr:
		inner = constraint.Args
	case *hclsyntax.TupleConsExpr:
		inner = constraint.Exprs
	case *hclsyntax.ObjectConsExpr:
		var required []hclsyntax.ObjectConsItem
		for _, item := range constraint.Items {
			if call, ok := item.ValueExpr.(*hclsyntax.FunctionCallExpr); !ok || call.Name != "optional" {
				required, inner = append(required, item), append(inner, item.ValueExpr)
			}
		}
		constraint.Items = required
	}
	for _, expr := range inner {
		dropOptional(expr)
	}
}
