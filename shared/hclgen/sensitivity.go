package hclgen

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/config"
)

// maxCallDepth ends the trace in a module that calls itself.
const maxCallDepth = 8

var sensitiveCall = regexp.MustCompile(`\bsensitive\(`)

// sensitivity traces sensitive values to a module's outputs, through locals,
// resource arguments and local child modules. A root output that passes such a
// value on must say so. What a provider marks cannot be seen without it.
type sensitivity struct {
	module   *Module
	given    func(input string) bool // whether the caller passes a sensitive value; nil at the top
	depth    int
	known    map[string]bool
	children map[string]*sensitivity // nil for a child that cannot be read
}

func newSensitivity(m *Module, given func(string) bool) *sensitivity {
	s := &sensitivity{module: m, given: given, known: map[string]bool{}, children: map[string]*sensitivity{}}
	for _, v := range m.Variables {
		if v.Sensitive {
			s.known["var."+v.Name] = true
		}
	}
	for _, o := range m.Outputs {
		if o.Sensitive {
			s.known["output."+o.Name] = true
		}
	}
	return s
}

func (s *sensitivity) output(name string) bool {
	return s.reference([]string{"output", name})
}

func (s *sensitivity) expression(expr hcl.Expression) bool {
	if expr == nil {
		return false
	}
	var cleared, marked []hcl.Range
	if node, ok := expr.(hclsyntax.Node); ok {
		_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
				switch call.Name {
				case "nonsensitive", "issensitive":
					cleared = append(cleared, call.Range())
				case "sensitive":
					marked = append(marked, call.Range())
				}
			}
			return nil
		})
	} else if sensitiveCall.MatchString(s.module.config.Text(expr.Range())) {
		return true
	}
	shows := func(at hcl.Range) bool { return !slices.ContainsFunc(cleared, at.Overlaps) }
	return slices.ContainsFunc(marked, shows) || slices.ContainsFunc(expr.Variables(), func(t hcl.Traversal) bool {
		return shows(t.SourceRange()) && s.reference(attributeNames(t))
	})
}

func (s *sensitivity) reference(names []string) bool {
	if len(names) < 2 {
		return false
	}
	if names[0] == "var" || names[0] == "local" {
		names = names[:2]
	}
	key := strings.Join(names, ".")
	if answer, ok := s.known[key]; ok {
		return answer
	}
	s.known[key] = false // ends a cycle
	s.known[key] = s.resolve(names)
	return s.known[key]
}

func (s *sensitivity) resolve(names []string) bool {
	find := s.module.config.Find
	switch root := names[0]; root {
	case "var":
		return s.given != nil && s.given(names[1])
	case "local", "output":
		block := find(root, names[1])
		return block != nil && s.expression(block.Args["value"])
	case "module":
		return s.childOutput(find(root, names[1]), names[2:])
	case "data", "ephemeral":
		return len(names) > 2 && s.argument(find(root, names[1:3]...), names[3:])
	}
	return s.argument(find("resource", names[:2]...), names[2:])
}

// argument judges the argument that path starts with, or all when path is empty.
func (s *sensitivity) argument(block *config.Block, path []string) bool {
	if block == nil {
		return false
	}
	wanted := func(name string) bool { return len(path) == 0 || path[0] == name }
	for name, expr := range block.Args {
		if wanted(name) && s.expression(expr) {
			return true
		}
	}
	body, ok := block.Body.(*hclsyntax.Body)
	return ok && slices.ContainsFunc(body.Blocks, func(nested *hclsyntax.Block) bool {
		return (wanted(nested.Type) || slices.ContainsFunc(nested.Labels, wanted)) &&
			s.argument(&config.Block{Args: config.Arguments(nested.Body), Body: nested.Body}, nil)
	})
}

func (s *sensitivity) childOutput(call *config.Block, path []string) bool {
	if call == nil {
		return false
	}
	child := s.child(call)
	switch {
	case child == nil: // any secret that goes in may come out
		return s.argument(call, nil)
	case len(path) > 0:
		return child.output(path[0])
	}
	return slices.ContainsFunc(child.module.Outputs, func(o Output) bool { return child.output(o.Name) })
}

func (s *sensitivity) child(call *config.Block) *sensitivity {
	name := call.Labels[0]
	if child, ok := s.children[name]; ok {
		return child
	}
	s.children[name] = nil
	if source, _ := constantString(call.Args["source"]); isLocal(source) && s.depth < maxCallDepth {
		if m, err := readDeclarations(filepath.Join(s.module.Dir, source), s.module.dialect); err == nil {
			s.children[name] = newSensitivity(m, func(input string) bool { return s.expression(call.Args[input]) })
			s.children[name].depth = s.depth + 1
		}
	}
	return s.children[name]
}

// attributeNames returns the names along a traversal, without its indexes.
func attributeNames(traversal hcl.Traversal) []string {
	var names []string
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			names = append(names, step.Name)
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		}
	}
	return names
}
