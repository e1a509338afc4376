package syntax

import (
	"bytes"
	"errors"
	"io"
	"iter"

	"go.yaml.in/yaml/v3"
)

// Parse yields the root of each document of the text, and stops after the
// first error, which is an [*Error].
func Parse(text []byte) iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		done, fault := parse(text, nil, 0, yield)
		if fault == nil {
			return
		}
		if m := newMask(text); m != nil {
			_, fault = parse(m.text, m, done, yield)
		}
		if fault != nil {
			yield(nil, fault)
		}
	}
}

// parse yields the documents that follow the first skip, and returns how many
// it has read.
func parse(text []byte, m *mask, skip int, yield func(*yaml.Node, error) bool) (int, *Error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var cursor *Cursor
	if mayHaveBareTag(text) {
		cursor = NewCursor(text)
	}
	for count := 0; ; count++ {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return count, nil
		} else if err != nil {
			return count, locate(err, decoder, text)
		}
		if count < skip {
			continue
		}
		root := document.Content[0]
		if m != nil {
			m.restore(root)
		}
		if cursor != nil {
			restoreBareTags(root, cursor)
		}
		if !yield(root, nil) {
			return count, nil
		}
	}
}

// Tag returns the tag that was written on the node. The one that the parser
// infers follows no consumer's rules.
func Tag(n *yaml.Node) string {
	if n.Style&yaml.TaggedStyle == 0 {
		return ""
	}
	return n.Tag
}

// IsPlain reports whether n is a scalar with no quotes or block indicator.
func IsPlain(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Style&^yaml.TaggedStyle == 0
}

func mayHaveBareTag(text []byte) bool {
	return bytes.Contains(text, []byte(" ! ")) || bytes.HasPrefix(text, []byte("! "))
}

// restoreBareTags puts back the tag "!", which the parser drops.
func restoreBareTags(n *yaml.Node, c *Cursor) {
	if n.Kind == yaml.ScalarNode && n.Value != "" && bytes.HasPrefix(c.text[c.Seek(n.Line, n.Column):], []byte("! ")) {
		n.Tag, n.Style = "!", n.Style|yaml.TaggedStyle
	}
	for _, child := range n.Content {
		restoreBareTags(child, c)
	}
}
