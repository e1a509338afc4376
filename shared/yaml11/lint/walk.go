package lint

import (
	"bytes"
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
	consumer   consumer
	findings   []Finding
	// anchored holds, for an anchor on a scalar, the index of its finding.
	anchored map[string]int
}

func (w *walker) visit(n *yaml.Node, at place) {
	switch n.Kind {
	case yaml.ScalarNode:
		w.report(n, w.consumer.gradeValue(asNode(n), at), false)
	case yaml.SequenceNode:
		at.list = w.describe(n.Content, at.key)
		for _, item := range n.Content {
			w.visit(item, at)
		}
	case yaml.MappingNode:
		w.visitMapping(n, at)
	case yaml.AliasNode: // it may carry the value to a place that wants the number
		if i, found := w.anchored[n.Value]; found {
			w.findings[i].Fixable = false
		}
	}
}

func (w *walker) visitMapping(n *yaml.Node, at place) {
	switch {
	case isBareTag(n) && w.consumer.dialect == yaml11.Ansible:
		const message = "Ansible cannot read a value that starts with {{; quote the whole value"
		w.report(n, &grade{yaml11.CheckUnreadable, message, Error, leave}, false)
		return
	case isKubernetesObject(n):
		at = place{kind: scalarAt(n, "kind"), inObject: true}
	case at.parent == "Parameters" && w.consumer.dialect == yaml11.CloudFormation:
		at.parameterType = scalarAt(n, "Type")
	}
	var keys *neighbours // worked out on the first finding
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		node := asNode(key)
		if surprise := yaml11.SurpriseInKey(&node, w.consumer.rules()); surprise != nil {
			if keys == nil {
				keys = new(w.describe(keysOf(n), ""))
			}
			w.report(key, w.consumer.gradeKey(key.Value, surprise, *keys), true)
		}
		w.visit(n.Content[i+1], at.below(key.Value))
	}
}

// describe takes a scalar for a string only if it is one with or without quotes.
func (w *walker) describe(nodes []*yaml.Node, key string) (found neighbours) {
	for _, n := range nodes {
		if n.Kind != yaml.ScalarNode || syntax.Tag(n) != "" || strings.Contains(n.Value, "{{") {
			continue
		}
		s, _ := yaml11.Resolve(n.Value, w.consumer.rules()) // a failure leaves a Rule that matches no case
		node := asNode(n)
		switch {
		case s.Rule == yaml11.RuleString:
			found.text, found.codes = true, found.codes || len(n.Value) == 2
		case !found.numbers && node.Plain && (s.Kind == yaml11.Int || s.Kind == yaml11.Float):
			found.numbers = s.String() == n.Value && yaml11.SurpriseInValue(key, &node, w.consumer.rules()) == nil
		}
	}
	return found
}

func (w *walker) report(n *yaml.Node, g *grade, isKey bool) {
	if g == nil || w.directives.ignores(n.Line, g.check) {
		return
	}
	if w.consumer.dialect == Unknown {
		g = forUnknownConsumer(n.Value, g)
	}
	if g == nil {
		return
	}
	f := Finding{
		File: w.file, Line: n.Line, Column: n.Column, Check: g.check, Dialect: w.consumer.dialect, Severity: g.severity,
		Scalar: n.Value, Key: isKey, Type: "error", Message: g.message,
		offset: w.cursor.Seek(n.Line, n.Column), mayBeCompared: g.fix == fixUnlessCompared,
	}
	if s, err := yaml11.Resolve(n.Value, w.consumer.rules()); err == nil && f.Check != yaml11.CheckUnreadable {
		f.Type, f.Value = s.Kind.String(), s.String()
	}
	if n.Anchor != "" {
		w.skipAnchor(&f, n.Anchor)
	}
	// A scalar that is folded over several lines does not match, and is left.
	f.Fixable = g.fix != leave && bytes.HasPrefix(w.text[f.offset:], []byte(n.Value))
	if n.Anchor != "" {
		w.anchored[n.Anchor] = len(w.findings)
	}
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
