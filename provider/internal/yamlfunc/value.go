package yamlfunc

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

func terraformValue(ctx context.Context, n *yaml11.Node, d yaml11.Dialect) (attr.Value, error) {
	if n.Tag == yaml11.TagVault && d == yaml11.Ansible || n.Tag != "" && d == yaml11.CloudFormation {
		return longForm(ctx, n, d)
	}
	switch n.Kind {
	case yaml11.Null:
		return types.DynamicNull(), nil
	case yaml11.Bool:
		return types.BoolValue(n.Value() == true), nil
	case yaml11.Int, yaml11.Float:
		return number(n)
	case yaml11.Sequence:
		return tuple(ctx, n, d)
	case yaml11.Mapping:
		return object(ctx, n, d)
	default:
		return types.StringValue(n.String()), checkText(n)
	}
}

// checkText refuses the bytes of a !!binary value that no Terraform string can hold.
func checkText(n *yaml11.Node) error {
	if utf8.ValidString(n.String()) {
		return nil
	}
	const message = "this !!binary value is not UTF-8 text, so Terraform cannot hold its bytes; remove the tag to keep it as base64"
	return &yaml11.Error{Line: n.Line, Column: n.Column, Message: message}
}

// longForm gives a tagged value the shape that it has in JSON.
func longForm(ctx context.Context, n *yaml11.Node, d yaml11.Dialect) (attr.Value, error) {
	text, err := n.JSON(d)
	if err != nil {
		return nil, err
	}
	document, err := yaml11.LoadOne("", text, yaml11.Core12)
	if err != nil {
		return nil, err
	}
	return terraformValue(ctx, document.Root, yaml11.Core12)
}

// number goes through decimal text, so that 1.1 equals the 1.1 of a
// configuration, which a float64 does not.
func number(n *yaml11.Node) (attr.Value, error) {
	// A number travels to Terraform with all its digits written out.
	const precision, maxExponentBits = 512, 100_000

	value, isBig := n.Value().(*big.Float)
	if f, ok := n.Value().(float64); ok && math.IsInf(f, 0) {
		value = big.NewFloat(f)
	} else if !isBig {
		value, _, _ = big.ParseFloat(n.String(), 10, precision, big.ToNearestEven) // nil for NaN
	}
	if value == nil || value.MantExp(nil) > maxExponentBits || value.MantExp(nil) < -maxExponentBits {
		message := fmt.Sprintf("%.60s is a number that cannot be passed to Terraform; quote it if it is text", n.Text)
		return nil, &yaml11.Error{Line: n.Line, Column: n.Column, Message: message}
	}
	return types.NumberValue(value), nil
}

func tuple(ctx context.Context, n *yaml11.Node, d yaml11.Dialect) (attr.Value, error) {
	values, valueTypes := make([]attr.Value, len(n.Items)), make([]attr.Type, len(n.Items))
	for i, item := range n.Items {
		value, err := terraformValue(ctx, item, d)
		if err != nil {
			return nil, err
		}
		values[i], valueTypes[i] = value, value.Type(ctx)
	}
	return types.TupleValueMust(valueTypes, values), nil
}

func object(ctx context.Context, n *yaml11.Node, d yaml11.Dialect) (attr.Value, error) {
	values, valueTypes := make(map[string]attr.Value, len(n.Pairs)), make(map[string]attr.Type, len(n.Pairs))
	for _, pair := range n.Pairs {
		if err := checkText(pair.Key); err != nil {
			return nil, err
		}
		value, err := terraformValue(ctx, pair.Value, d)
		if err != nil {
			return nil, err
		}
		values[pair.Name], valueTypes[pair.Name] = value, value.Type(ctx)
	}
	return types.ObjectValueMust(valueTypes, values), nil
}
