package lint

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11/internal/syntax"
)

// A walker visits each scalar once, where it is written. It follows no alias
// and drops no overridden entry, so its work is linear in the file.
type walker struct {
	file       string
	text       []byte
	cursor     *syntax.Cursor
	directives directives
	dialect    yaml11.Dialect
	findings   []Finding
}

func (w *walker) visit(n *yaml.Node, at place) {
	switch n.Kind {
	case yaml.ScalarNode:
		w.value(n, at)
	case yaml.SequenceNode:
		at.amongText = slices.ContainsFunc(n.Content, w.isText)
		for _, item := range n.Content {
			w.visit(item, at)
		}
	case yaml.MappingNode:
		if isKubernetesObject(n) {
			at = place{kind: scalarAt(n, "kind"), inObject: true}
		}
		for i := 0; i < len(n.Content); i += 2 {
			key := n.Content[i]
			if key.Kind == yaml.ScalarNode {
				node := asNode(key)
				w.report(key, yaml11.SurpriseInKey(&node, w.dialect), true)
			}
			w.visit(n.Content[i+1], at.below(key.Value))
		}
	}
}

func asNode(n *yaml.Node) yaml11.Node {
	return yaml11.Node{Scalar: yaml11.Scalar{Text: n.Value}, Plain: syntax.IsPlain(n), Tag: syntax.Tag(n)}
}

// isText reports whether n is a string with or without quotes, so that quoting
// its neighbours never changes the answer.
func (w *walker) isText(n *yaml.Node) bool {
	if n.Kind != yaml.ScalarNode || syntax.Tag(n) != "" || strings.Contains(n.Value, "{{") {
		return false
	}
	s, err := yaml11.Resolve(n.Value, w.dialect)
	return err == nil && s.Kind == yaml11.String && s.Rule == yaml11.RuleString
}

func (w *walker) value(n *yaml.Node, at place) {
	node := asNode(n)
	var surprise *yaml11.Surprise
	switch {
	case at.takesOnlyText(), at.prefersText(w.dialect) && isBooleanWord(n.Value):
		surprise = yaml11.SurpriseInText(&node, w.dialect)
	case at.inObject && at.key == "mode": // of a projected file: the API wants the number
		surprise = yaml11.SurpriseInValue("defaultMode", &node, w.dialect)
	default:
		surprise = yaml11.SurpriseInValue(at.key, &node, w.dialect)
	}
	w.report(n, surprise, false)
}

func isBooleanWord(text string) bool {
	return slices.ContainsFunc([]string{"yes", "no", "on", "off", "y", "n"}, func(word string) bool {
		return strings.EqualFold(word, text)
	})
}

func (w *walker) report(n *yaml.Node, surprise *yaml11.Surprise, isKey bool) {
	if surprise == nil {
		return
	}
	f := Finding{
		File: w.file, Line: n.Line, Column: n.Column, Check: surprise.Check, Dialect: w.dialect,
		Scalar: n.Value, Key: isKey, Type: "error", Message: surprise.Message,
		offset: w.cursor.Seek(n.Line, n.Column),
	}
	if w.directives.ignores(f.Line, f.Check) {
		return
	}
	if s, err := yaml11.Resolve(n.Value, w.dialect); err == nil && f.Check != yaml11.CheckUnreadable {
		f.Type, f.Value = s.Kind.String(), s.String()
	}
	if n.Anchor != "" {
		w.skipAnchor(&f, n.Anchor)
	}
	// A scalar that is folded over several lines does not match, and is left.
	f.Fixable = surprise.Quote && bytes.HasPrefix(w.text[f.offset:], []byte(n.Value))
	w.findings = append(w.findings, f)
}

// skipAnchor moves the finding from the anchor, where the parser puts a node,
// to the scalar after it on the same line.
func (w *walker) skipAnchor(f *Finding, anchor string) {
	rest := bytes.TrimPrefix(w.text[f.offset:], []byte("&"+anchor))
	start := len(w.text) - len(bytes.TrimLeft(rest, " \t"))
	f.Column += utf8.RuneCount(w.text[f.offset:start])
	f.offset = start
}
