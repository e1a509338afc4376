package hclgen

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/config"
	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/emit"
)

// metaArguments belong to the module block itself, so no input can have their names.
var metaArguments = []string{"source", "version", "providers", "count", "for_each", "depends_on", "lifecycle", "locals"}

// blankDefaults can be no secret.
var blankDefaults = []string{"null", `""`, "[]", "{}"}

func (d *decoder) variable(block *config.Block) Variable {
	v := Variable{
		Name:        d.name(block),
		Description: d.text(block, "description"),
		Type:        "any",
		Required:    block.Args["default"] == nil,
		Nullable:    d.flag(block, "nullable", true),
		Sensitive:   d.flag(block, "sensitive", false),
		Ephemeral:   d.flag(block, "ephemeral", false),
		Deprecated:  d.text(block, "deprecated"),
		validations: config.NestedBlocks(block.Body, "validation"),
	}
	if slices.Contains(metaArguments, v.Name) {
		d.diags = append(d.diags, config.Fault(block.Range, "Invalid variable name", "%q is reserved: it has a meaning of its own in a module block.", v.Name))
	}
	if expr := block.Args["type"]; expr != nil {
		v.Type, v.constraint = d.typeConstraint(expr)
	}
	if !v.Required {
		v.Default = d.defaultText(block.Args["default"])
	}
	if v.Sensitive && !slices.Contains(blankDefaults, v.Default) {
		v.Default = ""
	}
	return v
}

// typeConstraint keeps the author's text, because a parsed type forgets the
// order of attributes, their comments and the defaults of optional ones.
func (d *decoder) typeConstraint(expr hcl.Expression) (string, hcl.Expression) {
	text := d.Text(expr.Range())
	if strings.HasPrefix(text, `"`) { // JSON, or Terraform 0.11
		text, _ = constantString(expr)
		parsed, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
		if diags.HasErrors() {
			d.diags = append(d.diags, config.Fault(expr.Range(), "Invalid type", "Expected a type such as string or list(number)."))
			return text, nil
		}
		expr = parsed
	}
	if !strings.Contains(text, "\n") {
		return emit.FormatExpression(text), expr
	}
	// Long types are most of a large module; formatting would lex them a second time.
	text = strings.ReplaceAll(text, "\r\n", "\n")
	last := text[strings.LastIndexByte(text, '\n'):]
	return strings.ReplaceAll(text, strings.TrimSuffix(last, strings.TrimLeft(last, "\n \t")), "\n"), expr
}

// defaultText copies the source where it can, which keeps comments, heredocs
// and the spelling of numbers. It writes the value anew for JSON, for a lone
// interpolation, which fmt would unwrap, and for a heredoc with CRLF, whose
// carriage returns are part of its value.
func (d *decoder) defaultText(expr hcl.Expression) string {
	// Copied into a call, a reference would mean something of the caller's.
	if _, diags := expr.Value(nil); diags.HasErrors() {
		d.diags = append(d.diags, diags...)
		return ""
	}
	text := d.Text(expr.Range())
	heredocWithCR := strings.Contains(text, "\r") && strings.Contains(text, "<<")
	if !config.IsJSON(expr.Range().Filename) && !strings.HasPrefix(text, `"${`) && !heredocWithCR {
		return emit.FormatExpression(strings.ReplaceAll(text, "\r\n", "\n"))
	}
	text, err := emit.Value(d.orderedValue(expr), 0)
	if err != nil {
		d.diags = append(d.diags, config.Fault(expr.Range(), "Invalid default", "The value cannot be written: %s.", err))
	}
	return emit.FormatExpression(text)
}

// orderedValue evaluates a constant, keeping the order of its keys.
func (d *decoder) orderedValue(expr hcl.Expression) any {
	if items, diags := hcl.ExprList(expr); !diags.HasErrors() {
		list := make([]any, len(items))
		for i, item := range items {
			list[i] = d.orderedValue(item)
		}
		return list
	}
	if pairs, diags := hcl.ExprMap(expr); !diags.HasErrors() {
		object := make(emit.Object, len(pairs))
		for i, pair := range pairs {
			object[i] = emit.Field{Key: d.shown(pair.Key), Value: d.orderedValue(pair.Value)}
		}
		return object
	}
	value, diags := expr.Value(nil)
	d.diags = append(d.diags, diags...)
	if diags.HasErrors() {
		return nil
	}
	if text := d.Text(expr.Range()); value.Type() == cty.Number && json.Valid([]byte(text)) && text[0] != '"' {
		return json.Number(text)
	}
	return goValue(value)
}
