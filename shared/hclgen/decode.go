package hclgen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/config"
)

func decodeModule(dir string, dialect Dialect, files []config.File) (*Module, error) {
	loaded, err := config.Load(files)
	if err != nil {
		return nil, err
	}
	m := &Module{
		Dir: dir, config: loaded, dialect: dialect,
		Variables: []Variable{}, Outputs: []Output{}, Resources: []Resource{}, Calls: []ModuleCall{}, Providers: []Provider{},
	}
	d := decoder{Sources: loaded.Sources}
	for _, block := range loaded.Blocks {
		switch block.Type {
		case "variable":
			m.Variables = append(m.Variables, d.variable(block))
		case "output":
			m.Outputs = append(m.Outputs, d.output(block))
		case "resource", "data", "ephemeral":
			m.Resources = append(m.Resources, resource(block))
		case "module":
			m.Calls = append(m.Calls, ModuleCall{d.name(block), d.shown(block.Args["source"]), d.shown(block.Args["version"])})
		case "required_provider":
			m.Providers = append(m.Providers, d.provider(block))
		}
	}
	if err := d.Error(d.diags); err != nil {
		return nil, err
	}
	slices.SortFunc(m.Providers, func(a, b Provider) int { return cmp.Compare(a.Name, b.Name) })
	return m, nil
}

// decoder gathers the faults of all blocks, so that they are reported together.
type decoder struct {
	config.Sources
	diags hcl.Diagnostics
}

func (d *decoder) output(block *config.Block) Output {
	return Output{
		Name:        d.name(block),
		Description: d.text(block, "description"),
		Sensitive:   d.flag(block, "sensitive", false),
		Ephemeral:   d.flag(block, "ephemeral", false),
		Deprecated:  d.text(block, "deprecated"),
	}
}

func resource(block *config.Block) Resource {
	r := Resource{Address: strings.Join(block.Labels, "."), Mode: "managed", Type: block.Labels[0], Name: block.Labels[1]}
	if block.Type != "resource" {
		r.Mode, r.Address = block.Type, block.Type+"."+r.Address
	}
	return r
}

func (d *decoder) provider(block *config.Block) Provider {
	p := Provider{Name: d.name(block), Aliases: []string{}}
	pairs, diags := hcl.ExprMap(block.Args["value"])
	if diags.HasErrors() { // the older form is a version alone
		p.Version = d.shown(block.Args["value"])
	}
	for _, pair := range pairs {
		switch d.shown(pair.Key) {
		case "source":
			p.Source = d.shown(pair.Value)
		case "version":
			p.Version = d.shown(pair.Value)
		case "configuration_aliases":
			aliases, diags := hcl.ExprList(pair.Value)
			d.diags = append(d.diags, diags...)
			for _, alias := range aliases {
				if name := providerReference(alias); name == p.Name || strings.HasPrefix(name, p.Name+".") {
					p.Aliases = append(p.Aliases, name)
					continue
				}
				d.diags = append(d.diags, config.Fault(alias.Range(), "Invalid configuration alias", "Expected a name such as %s.peer.", p.Name))
			}
		}
	}
	return p
}

// providerReference returns "aws.peer" for that expression, and "" for anything else.
func providerReference(expr hcl.Expression) string {
	traversal, diags := hcl.AbsTraversalForExpr(expr)
	if diags.HasErrors() || len(traversal) > 2 {
		return ""
	}
	return strings.Join(attributeNames(traversal), ".")
}

func (d *decoder) name(block *config.Block) string {
	name := block.Labels[0]
	if !validName(name) {
		d.diags = append(d.diags, config.Fault(block.Range, "Invalid "+block.Type+" name", "A name %s.", nameRule))
	}
	return name
}

const nameRule = "starts with a letter or underscore, and holds only letters, digits, underscores and dashes"

func validName(name string) bool {
	return hclsyntax.ValidIdentifier(name) && !strings.HasPrefix(name, "\ufeff")
}

func (d *decoder) text(block *config.Block, arg string) string {
	if value := d.constant(block, arg, cty.String); !value.IsNull() {
		return strings.ReplaceAll(value.AsString(), "\r\n", "\n")
	}
	return ""
}

func (d *decoder) flag(block *config.Block, arg string, unset bool) bool {
	if value := d.constant(block, arg, cty.Bool); !value.IsNull() {
		return value.True()
	}
	return unset
}

// constant returns null for an argument that is unset or at fault.
func (d *decoder) constant(block *config.Block, arg string, want cty.Type) cty.Value {
	expr := block.Args[arg]
	if expr == nil {
		return cty.NullVal(want)
	}
	value, diags := expr.Value(nil)
	if diags.HasErrors() {
		d.diags = append(d.diags, diags...)
		return cty.NullVal(want)
	}
	value, err := convert.Convert(value, want)
	if err != nil {
		d.diags = append(d.diags, config.Fault(expr.Range(), "Unsuitable value", "Expected a %s for %q.", want.FriendlyName(), arg))
		return cty.NullVal(want)
	}
	return value
}

// shown returns the value of a constant string, and the source text of anything else.
func (d *decoder) shown(expr hcl.Expression) string {
	if expr == nil {
		return ""
	}
	if text, ok := constantString(expr); ok {
		return text
	}
	return d.Text(expr.Range())
}

func constantString(expr hcl.Expression) (string, bool) {
	if expr == nil {
		return "", false
	}
	value, diags := expr.Value(nil)
	if diags.HasErrors() || value.IsNull() || !value.IsKnown() || value.Type() != cty.String {
		return "", false
	}
	return value.AsString(), true
}
