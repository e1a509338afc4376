package yaml11

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11/internal/syntax"
)

// A merge is the entries of one << key, and how many entries were written
// before it.
type merge struct {
	after int
	pairs []Pair
}

func (b *builder) mapping(n *Node, src *yaml.Node, depth int) error {
	written := make([]Pair, 0, len(src.Content)/2)
	var merges []merge
	for i := 0; i < len(src.Content); i += 2 {
		key, value := src.Content[i], src.Content[i+1]
		if b.merges && isMergeKey(key, b.dialect) {
			pairs, err := b.mergeSources(key, value, depth)
			if err != nil {
				return err
			}
			merges = append(merges, merge{len(written), pairs})
			continue
		}
		pair, err := b.pair(key, value, depth)
		if err != nil {
			return err
		}
		written = append(written, pair)
	}

	n.Kind = Mapping
	if merges == nil {
		n.Pairs = collapse(written, b.dialect, &b.duplicates)
		return nil
	}
	n.Pairs = collapse(withMerges(written, merges, b.dialect), b.dialect, nil)
	collapse(written, b.dialect, &b.duplicates)
	return nil
}

func (b *builder) pair(srcKey, srcValue *yaml.Node, depth int) (Pair, error) {
	key, err := b.build(srcKey, depth+1, true)
	switch {
	case err != nil:
		return Pair{}, err
	case srcKey.Kind == yaml.AliasNode && b.dialect == Terraform:
		return Pair{}, errorAt(srcKey, "Terraform does not allow an alias as a key")
	case key.Kind == Mapping && srcKey.Style&yaml.FlowStyle != 0:
		return Pair{}, errorAt(srcKey, "a mapping cannot be a key; if this is a {{ template }}, quote the whole value")
	case key.Kind == Mapping || key.Kind == Sequence:
		return Pair{}, errorAt(srcKey, "a %s cannot be a key; expected a scalar", key.Kind)
	}
	if err := checkKeyType(key.Scalar, b.dialect); err != nil {
		return Pair{}, errorAt(srcKey, "%v", err)
	}
	value, err := b.build(srcValue, depth+1, false)
	return Pair{Name: keyName(key.Scalar, b.dialect), Key: key, Value: value}, err
}

func isMergeKey(key *yaml.Node, d Dialect) bool {
	if key.Value != "<<" || key.Kind != yaml.ScalarNode {
		return false
	}
	tag := syntax.Tag(key)
	return tag == "!!merge" || d == Terraform || tag == "" && syntax.IsPlain(key)
}

// mergeSources returns the entries that a << key brings in, weakest first.
func (b *builder) mergeSources(key, srcValue *yaml.Node, depth int) ([]Pair, error) {
	if b.dialect == CloudFormation {
		return nil, errorAt(key, "CloudFormation does not allow merge keys; write the entries out")
	}
	value, err := b.build(srcValue, depth+1, false)
	if err != nil {
		return nil, err
	}
	sources := []*Node{value}
	if value.Kind == Sequence {
		if b.dialect == Terraform {
			return nil, errorAt(srcValue, "Terraform merges one mapping, not a list; use one << key for each")
		}
		sources = value.Items
	}
	var pairs []Pair
	for _, source := range slices.Backward(sources) {
		if source.Kind != Mapping {
			return nil, errorAt(srcValue, "<< expects a mapping or a list of mappings, but found a value of type %s", source.Kind)
		}
		pairs = append(pairs, source.Pairs...)
	}
	return pairs, nil
}

// withMerges lists all entries so that a later one beats an earlier one. In
// YAML 1.1 a written key beats a merged one; Kubernetes and Terraform go by
// position.
func withMerges(written []Pair, merges []merge, d Dialect) []Pair {
	var all []Pair
	done := 0
	for _, m := range merges {
		if d == Kubernetes || d == Terraform {
			all = append(all, written[done:m.after]...)
			done = m.after
		}
		all = append(all, m.pairs...)
	}
	return append(all, written[done:]...)
}

// collapse leaves, in place, one entry for each key: the first key with the
// last value. It adds the repeats to duplicates unless that is nil.
func collapse(pairs []Pair, d Dialect, duplicates *[]Duplicate) []Pair {
	const searchLimit = 16 // up to here a search is faster than a map
	var index map[string]int
	if len(pairs) > searchLimit {
		index = make(map[string]int, len(pairs))
	}
	seen := make([]string, 0, searchLimit)

	kept := pairs[:0]
	for _, pair := range pairs {
		id := keyIdentity(pair, d)
		at, repeated := index[id]
		if index == nil {
			at = slices.Index(seen, id)
			repeated = at >= 0
		}
		switch {
		case repeated:
			if duplicates != nil {
				*duplicates = append(*duplicates, Duplicate{First: kept[at].Key, Second: pair.Key})
			}
			kept[at].Value = pair.Value
			continue
		case index == nil:
			seen = append(seen, id)
		default:
			index[id] = len(kept)
		}
		kept = append(kept, pair)
	}
	return kept
}
