package config

import (
	"maps"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Block is a top-level block with its overrides applied. Each local value is a
// block of type "local" with the argument "value", and each required provider
// one of type "required_provider".
type Block struct {
	Type   string
	Labels []string
	Range  hcl.Range // of the header
	Args   map[string]hcl.Expression
	Body   hcl.Body // as first declared, for its nested blocks
}

// Config is the blocks of a folder, in order of file name and then of declaration.
type Config struct {
	Sources
	Blocks []*Block
	byKey  map[string]*Block
}

// File is a configuration file's path and bytes.
type File struct {
	Path string
	Text []byte
}

// topLevel lists what is read. The language grows, so all else is passed over.
var topLevel = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "variable", LabelNames: []string{"name"}},
	{Type: "output", LabelNames: []string{"name"}},
	{Type: "module", LabelNames: []string{"name"}},
	{Type: "provider", LabelNames: []string{"name"}},
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "data", LabelNames: []string{"type", "name"}},
	{Type: "ephemeral", LabelNames: []string{"type", "name"}},
	{Type: "locals"},
	{Type: "terraform"},
}}

// Load parses files and merges them, override files last.
func Load(files []File) (*Config, error) {
	c := &Config{Sources: Sources{}, byKey: map[string]*Block{}}
	var diags hcl.Diagnostics
	for _, overrides := range []bool{false, true} {
		for _, file := range files {
			if isOverride(file.Path) != overrides {
				continue
			}
			body, err := c.Parse(file.Path, file.Text)
			if err != nil {
				return nil, err
			}
			spanBraces(body)
			content, _, more := body.PartialContent(topLevel)
			diags = append(diags, more...)
			for _, declared := range content.Blocks {
				for _, block := range expand(declared) {
					diags = append(diags, c.add(block, overrides)...)
				}
			}
		}
	}
	return c, c.Error(diags)
}

// spanBraces gives the body of a one-line block the range that other bodies
// have, from brace to brace.
func spanBraces(file hcl.Body) {
	if native, ok := file.(*hclsyntax.Body); ok {
		for _, block := range native.Blocks {
			block.Body.SrcRange = hcl.RangeBetween(block.OpenBraceRange, block.CloseBraceRange)
		}
	}
}

// Find returns the block of a type and labels, or nil.
func (c *Config) Find(blockType string, labels ...string) *Block {
	return c.byKey[blockType+"."+strings.Join(labels, ".")]
}

func (c *Config) add(block *Block, override bool) hcl.Diagnostics {
	name := strings.Join(block.Labels, ".")
	base := c.Find(block.Type, name)
	switch {
	case block.Type == "provider": // repeats, once for each alias
	case base != nil && override:
		maps.Copy(base.Args, block.Args)
		return nil
	case base != nil:
		return hcl.Diagnostics{Fault(block.Range, "Duplicate "+block.Type,
			"%q is already declared at %s:%d.", name, base.Range.Filename, base.Range.Start.Line)}
	case override && block.Type != "required_provider":
		return hcl.Diagnostics{Fault(block.Range, "Nothing to override",
			"An override file can only amend what another file declares, and there is no %s %q.", block.Type, name)}
	}
	c.Blocks = append(c.Blocks, block)
	c.byKey[block.Type+"."+name] = block
	return nil
}

func expand(block *hcl.Block) []*Block {
	switch block.Type {
	case "locals":
		return attributeBlocks("local", block.Body)
	case "terraform":
		var providers []*Block
		for _, nested := range NestedBlocks(block.Body, "required_providers") {
			providers = append(providers, attributeBlocks("required_provider", nested.Body)...)
		}
		return providers
	}
	return []*Block{{block.Type, block.Labels, block.DefRange, Arguments(block.Body), block.Body}}
}

func attributeBlocks(blockType string, body hcl.Body) []*Block {
	var blocks []*Block
	for name, expr := range Arguments(body) {
		blocks = append(blocks, &Block{blockType, []string{name}, expr.Range(), map[string]hcl.Expression{"value": expr}, hcl.EmptyBody()})
	}
	return blocks
}

// Arguments returns the arguments of a body. In JSON, nested blocks are among them.
func Arguments(body hcl.Body) map[string]hcl.Expression {
	args := map[string]hcl.Expression{}
	if native, ok := body.(*hclsyntax.Body); ok {
		for name, attr := range native.Attributes {
			args[name] = attr.Expr
		}
		return args
	}
	attrs, _ := body.JustAttributes() // a repeated key is a repeated nested block
	for name, attr := range attrs {
		args[name] = attr.Expr
	}
	return args
}

// NestedBlocks returns the well-formed, unlabelled blocks of one type in a body.
func NestedBlocks(body hcl.Body, blockType string) hcl.Blocks {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: blockType}}})
	return content.Blocks
}
