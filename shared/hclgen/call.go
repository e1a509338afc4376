package hclgen

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/config"
	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/emit"
)

// InputOptions shapes the inputs of a call or a variables file.
type InputOptions struct {
	NoDefaults      bool // leave optional inputs out
	CommentDefaults bool // comment optional inputs out, so that they follow the module's defaults
	ShortComments   bool // cut descriptions and types to one line each

	// Values, when not nil, are the inputs to set, in the forms that Encode
	// takes. Only they are written, and they must suit the module's variables.
	Values map[string]any
}

// OutputOptions shapes the outputs that pass a module's outputs on.
type OutputOptions struct {
	NoOutputs        bool
	SensitiveOutputs bool // mark all, for secrets that only a provider knows of
	Child            bool // the caller is a child module, so may have ephemeral outputs
}

// CallOptions shapes a module call. The zero value writes every input and output.
type CallOptions struct {
	InputOptions
	OutputOptions

	Name           string // the block's label and the outputs' prefix; by default from the source
	Source         string // by default the module's folder
	Version        string // for a registry source
	ForEach        string // an HCL expression
	ProviderBlocks bool   // also declare the provider configurations that the call passes
}

// Call returns a module block for m, and an output for each of m's outputs.
// m is nil for a module that cannot be read; Source and Values then say all.
func Call(m *Module, opts CallOptions) (string, error) {
	inputs, err := writeInputs(m, opts.InputOptions, 1)
	if err != nil {
		return "", err
	}
	if m == nil {
		m = &Module{config: &config.Config{}}
	}
	opts.Source = cmp.Or(opts.Source, localSource(m.Dir))
	opts.Name = cmp.Or(opts.Name, defaultName(opts.Source))
	head, err := callHead(m, opts)
	if err != nil {
		return "", err
	}
	sections := []string{head}
	if aliases := m.aliases(); len(aliases) > 0 {
		sections = append(sections, providersArgument(aliases))
	}

	var blocks []string
	if opts.ProviderBlocks {
		blocks = providerBlocks(m)
	}
	blocks = append(blocks, "module "+emit.Quote(opts.Name)+" {\n"+strings.Join(append(sections, inputs...), "\n")+"}\n")
	if !opts.NoOutputs {
		call := passThrough{name: opts.Name, options: opts.OutputOptions, forEach: opts.ForEach != ""}
		for _, output := range m.Outputs {
			blocks = append(blocks, call.write(output))
		}
	}
	return strings.Join(blocks, "\n"), nil
}

// TFVars returns a variables file for m, or for Values alone when m is nil.
func TFVars(m *Module, opts InputOptions) (string, error) {
	inputs, err := writeInputs(m, opts, 0)
	return strings.Join(inputs, "\n"), err
}

func callHead(m *Module, opts CallOptions) (string, error) {
	if !validName(opts.Name) {
		return "", fmt.Errorf("name: %q cannot label a module; a name %s", opts.Name, nameRule)
	}
	if err := emit.CheckText(opts.Source); err != nil {
		return "", fmt.Errorf("source: %w", err)
	}
	if !plausibleSource(opts.Source) {
		return "", fmt.Errorf("source: %q is no address that Terraform knows; a folder starts with ./ or ../", opts.Source)
	}
	head := "source = " + emit.Quote(opts.Source) + "\n"
	if opts.Version != "" {
		if !registryAddress.MatchString(opts.Source) {
			return "", fmt.Errorf("a module version needs a registry address such as NAMESPACE/NAME/PROVIDER as the source, not %q", opts.Source)
		}
		head += "version = " + emit.Quote(opts.Version) + "\n"
	}
	if opts.ForEach != "" {
		if slices.ContainsFunc(m.config.Blocks, configuresProvider) {
			return "", errors.New("for_each: Terraform does not allow it on a module that has provider blocks of its own")
		}
		expr, err := forEachExpression(opts.ForEach)
		if err != nil {
			return "", err
		}
		head += "\nfor_each = " + expr + "\n"
	}
	return emit.Format(head, 1), nil
}

func configuresProvider(block *config.Block) bool {
	if block.Type != "provider" {
		return false
	}
	body, native := block.Body.(*hclsyntax.Body)
	_, aliased := block.Args["alias"]
	return len(block.Args) > 1 || len(block.Args) == 1 && !aliased || native && len(body.Blocks) > 0
}

// forEachExpression returns text if it is one expression and nothing more. A
// list, which Terraform refuses there, is made a set.
func forEachExpression(text string) (string, error) {
	const name = "for_each"
	text = strings.TrimSpace(text)
	sources := config.Sources{}
	body, err := sources.Parse(name, []byte(name+" = "+text+"\n"))
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	content, diags := body.Content(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	if diags.HasErrors() {
		return "", fmt.Errorf("%s: expected one expression, such as var.sites", name)
	}
	switch expr := content.Attributes[name].Expr.(type) {
	case *hclsyntax.TemplateWrapExpr:
		return forEachExpression(sources.Text(expr.Wrapped.Range()))
	case *hclsyntax.LiteralValueExpr, *hclsyntax.TemplateExpr:
		return "", fmt.Errorf("%s: expected a map or a set of strings, such as var.sites, not %s", name, text)
	case *hclsyntax.TupleConsExpr:
		return "toset(" + sources.Text(expr.Range()) + ")", nil
	case *hclsyntax.ForExpr:
		if expr.KeyExpr == nil {
			return "toset(" + sources.Text(expr.Range()) + ")", nil
		}
	}
	return text, nil
}
