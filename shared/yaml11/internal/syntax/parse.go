package syntax

import (
	"bytes"
	"errors"
	"io"
	"iter"

	"go.yaml.in/yaml/v3"
	yaml4 "go.yaml.in/yaml/v4"
)

// Parse yields the root of each document of the text as libyaml reads it, and
// stops after the first error, which is an [*Error].
func Parse(text []byte) iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		s := stream{yield: yield}
		if err := s.readAsLibyaml(text); err != nil {
			yield(nil, err)
		}
	}
}

// Parse12 is [Parse] with the syntax of YAML 1.2. What only libyaml accepts,
// such as a comment with no space before it, is still read.
func Parse12(text []byte) iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		s := stream{yield: yield}
		strictErr := s.read(text, decoder12(hideDirectives(text)))
		if strictErr == nil {
			return
		}
		lenient := s.readAsLibyaml(text)
		if lenient == nil {
			return
		}
		// The parser that got further has met the fault that both would refuse.
		if strict, ok := errors.AsType[*yaml4.LoadError](strictErr); ok && strict.Mark.Line > lenient.Line {
			yield(nil, explain(strict, text))
			return
		}
		yield(nil, lenient)
	}
}

// A decoder returns the root of the next document, or io.EOF.
type decoder func() (*yaml.Node, error)

// A stream yields each document once, however many decoders it takes.
type stream struct {
	yield   func(*yaml.Node, error) bool
	yielded int
}

func (s *stream) readAsLibyaml(text []byte) *Error {
	err := s.read(text, decoder11(text, nil))
	if err == nil {
		return nil
	}
	m := newMask(text)
	if m == nil {
		return locate(err, text)
	}
	if err := s.read(text, decoder11(m.text, m)); err != nil {
		return locate(err, m.text)
	}
	return nil
}

func (s *stream) read(text []byte, next decoder) error {
	var cursor *Cursor
	if mayHaveBareTag(text) {
		cursor = NewCursor(text)
	}
	for count := 0; ; count++ {
		root, err := next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case count < s.yielded:
			continue
		}
		if cursor != nil {
			restoreBareTags(root, cursor)
		}
		s.yielded++
		if !s.yield(root, nil) {
			return nil
		}
	}
}

// decoder11 undoes the mask, if there is one, in each document.
func decoder11(text []byte, m *mask) decoder {
	d := yaml.NewDecoder(bytes.NewReader(text))
	return func() (*yaml.Node, error) {
		var document yaml.Node
		if err := d.Decode(&document); err != nil {
			return nil, err
		}
		if m != nil {
			m.restore(document.Content[0])
		}
		return document.Content[0], nil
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
