package syntax

import (
	"bytes"
	"errors"
	"regexp"
	"sync"

	"go.yaml.in/yaml/v3"
	yaml4 "go.yaml.in/yaml/v4"
)

// Version 4 reads an unindented block scalar past the end of its document.
var (
	errSwallowedMarker = errors.New("a block scalar may have swallowed a document marker")
	documentMarker     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\s)(?:---|\.\.\.)(?:\s|$)`) })
)

// decoder12 uses version 4 of the library, which follows YAML 1.2 where
// version 3 follows libyaml.
func decoder12(text []byte) decoder {
	d := yaml4.NewDecoder(bytes.NewReader(text))
	return func() (*yaml.Node, error) {
		var document yaml4.Node
		if err := d.Decode(&document); err != nil {
			return nil, err
		}
		root := document.Content[0]
		if root.Style&(yaml4.LiteralStyle|yaml4.FoldedStyle) != 0 && documentMarker().MatchString(root.Value) {
			return nil, errSwallowedMarker
		}
		return fromVersion4(root), nil
	}
}

// fromVersion4 copies a tree. Kinds and styles have the same values in both
// versions. An alias keeps only its name, by which callers resolve it.
func fromVersion4(n *yaml4.Node) *yaml.Node {
	out := &yaml.Node{
		Kind: yaml.Kind(n.Kind), Style: yaml.Style(n.Style), Tag: n.Tag, Value: n.Value, Anchor: n.Anchor,
		Line: n.Line, Column: n.Column, Content: make([]*yaml.Node, len(n.Content)),
	}
	for i, child := range n.Content {
		out.Content[i] = fromVersion4(child)
	}
	return out
}

// prologue matches the directives and comments before a document: at the start
// of the text or after "...", where no scalar can be open.
var prologue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\A|\n\.\.\.(?:[ \t\r].*)?\n)(?:(?:%.*|[ \t\r]*(?:#.*)?)\n)+---`)
})

// hideDirectives rewrites, in as many bytes, the directives that YAML 1.2
// allows and the parser refuses: later versions, and reserved names.
func hideDirectives(text []byte) []byte {
	if !bytes.HasPrefix(text, []byte("%")) && !bytes.Contains(text, []byte("\n%")) {
		return text
	}
	return prologue().ReplaceAllFunc(text, func(match []byte) []byte {
		hidden := bytes.Clone(match)
		for line := range bytes.Lines(hidden) {
			words := bytes.Fields(line)
			switch {
			case line[0] != '%', string(words[0]) == "%TAG":
			case string(words[0]) != "%YAML":
				line[0] = '#'
			case len(words) > 1 && len(words[1]) == len("1.2") && bytes.HasPrefix(words[1], []byte("1.")):
				copy(words[1], "1.1")
			}
		}
		return hidden
	})
}
