package lint

import (
	"iter"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11/internal/syntax"
)

// child returns the value under a key that is written so, or nil.
func child(n *yaml.Node, key string) *yaml.Node {
	for name, value := range entries(n) {
		if name == key {
			return value
		}
	}
	return nil
}

func scalarAt(n *yaml.Node, key string) string {
	if value := child(n, key); value != nil {
		return value.Value
	}
	return ""
}

// entries yields the keys of a mapping as they are written, and their values.
func entries(n *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
			if !yield(n.Content[i].Value, n.Content[i+1]) {
				return
			}
		}
	}
}

func keysOf(mapping *yaml.Node) []*yaml.Node {
	var keys []*yaml.Node
	for pair := range slices.Chunk(mapping.Content, 2) {
		keys = append(keys, pair[0])
	}
	return keys
}

func asNode(n *yaml.Node) yaml11.Node {
	return yaml11.Node{Scalar: yaml11.Scalar{Text: n.Value}, Plain: syntax.IsPlain(n), Tag: syntax.Tag(n)}
}
