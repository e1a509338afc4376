package hclgen

import (
	"regexp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// declinedOutput matches an output that the user has commented out.
var declinedOutput = regexp.MustCompile(`(?m)^[ \t]*(?:#|//|/\*)?[ \t]*output[ \t]+"([^"]+)"`)

// outputIndex is what a caller's outputs already pass on.
type outputIndex struct {
	labels map[string]bool        // declared, or commented out
	uses   map[string][]outputUse // by the label of the call
}

// outputUse is a reference from one of the caller's outputs to a module's.
type outputUse struct {
	name   string // empty for the module as a whole
	by     Output
	at     hcl.Range
	direct bool // the value goes through no function, which might unmark it
}

func indexOutputs(caller *Module) *outputIndex {
	index := &outputIndex{labels: map[string]bool{}, uses: map[string][]outputUse{}}
	for _, file := range caller.config.Sources {
		for _, match := range declinedOutput.FindAllSubmatch(file.Bytes, -1) {
			index.labels[string(match[1])] = true
		}
	}
	for _, output := range caller.Outputs {
		index.labels[output.Name] = true
		if value := caller.config.Find("output", output.Name).Args["value"]; value != nil {
			index.add(output, value)
		}
	}
	return index
}

func (index *outputIndex) add(by Output, value hcl.Expression) {
	picked, direct := pickedAttributes(value)
	for _, traversal := range value.Variables() {
		names := attributeNames(traversal)
		if names[0] != "module" || len(names) < 2 {
			continue
		}
		outputs := names[2:min(3, len(names))]
		if len(outputs) == 0 {
			outputs = picked[traversal.SourceRange()]
		}
		if _, whole := value.(*hclsyntax.ScopeTraversalExpr); whole && len(outputs) == 0 {
			outputs = []string{""}
		}
		for _, name := range outputs {
			index.uses[names[1]] = append(index.uses[names[1]], outputUse{name, by, traversal.SourceRange(), direct})
		}
	}
}

// pickedAttributes returns the attributes that a splat or a for expression takes
// from the elements of a collection, by the collection's place in the source. It
// also reports whether value is free of function calls.
func pickedAttributes(value hcl.Expression) (map[hcl.Range][]string, bool) {
	picked := map[hcl.Range][]string{}
	root, direct := value.(hclsyntax.Node)
	if !direct {
		return picked, false
	}
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			direct = false
		case *hclsyntax.SplatExpr:
			if each, ok := node.Each.(*hclsyntax.RelativeTraversalExpr); ok {
				names := attributeNames(each.Traversal)
				picked[node.Source.Range()] = names[:min(1, len(names))]
			}
		case *hclsyntax.ForExpr:
			for _, traversal := range node.ValExpr.Variables() {
				if names := attributeNames(traversal); names[0] == node.ValVar && len(names) > 1 {
					picked[node.CollExpr.Range()] = append(picked[node.CollExpr.Range()], names[1])
				}
			}
		}
		return nil
	})
	return picked, direct
}
