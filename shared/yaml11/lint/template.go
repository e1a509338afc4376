package lint

import (
	"bytes"
	"errors"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11/internal/syntax"
)

// The tags of Jinja, Go, Terraform and ERB templates.
const (
	tagStart = `\{\{|\{%|\{#|%\{|\$\{[^{]|<%`
	tag      = `(?s:\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}|<%.*?%>)|[$%]\{[^{\n][^\n]*?\}`
)

var (
	anyTag      = regexp.MustCompile(tag)
	startsByTag = regexp.MustCompile(`(?m)^[ \t]*(?:` + tagStart + `)`)
)

// IsTemplate reports whether the file is a template that becomes YAML only when
// it is rendered: one in a Helm chart's templates folder, or one that its Jinja,
// Go, Terraform or ERB tags keep from parsing. Ansible parses its own files
// before it renders anything, so they never are.
func IsTemplate(file string, data []byte) bool {
	l := locate(file)
	if l.chartTemplates {
		return true
	}
	source, err := syntax.Decode(data)
	if err != nil || l.ansible || !hasTagStart(source.Text) {
		return false
	}
	line := l.firstFaultyLine(source.Text)
	switch {
	case line == 0:
		return false
	case l.templates, startsByTag.Match(upToLine(source.Text, line)):
		return true
	}
	// A workflow's ${{ expression }} is no tag: it is read after the YAML is.
	text := bytes.ReplaceAll(source.Text, []byte("${{"), []byte("$(("))
	for root, err := range syntax.Parse(anyTag.ReplaceAll(text, []byte("x"))) {
		if err != nil || l.detect(root) == yaml11.Ansible {
			return false
		}
	}
	return anyTag.Match(text)
}

func hasTagStart(text []byte) bool {
	return slices.ContainsFunc([]string{"{{", "{%", "{#", "%{", "${", "<%"}, func(start string) bool {
		return bytes.Contains(text, []byte(start))
	})
}

// firstFaultyLine returns 0 for text that is YAML as it stands.
func (l location) firstFaultyLine(text []byte) int {
	for root, err := range l.parse(text, "") {
		if fault, ok := errors.AsType[*syntax.Error](err); ok {
			return fault.Line
		}
		if n := findBareTag(root); n != nil {
			return n.Line
		}
	}
	return 0
}

// isBareTag recognises an unquoted {{ x }}, which parses as a mapping whose key
// is a mapping.
func isBareTag(n *yaml.Node) bool {
	return n.Kind == yaml.MappingNode && n.Style&yaml.FlowStyle != 0 && len(n.Content) > 0 && n.Content[0].Kind == yaml.MappingNode
}

func findBareTag(n *yaml.Node) *yaml.Node {
	if isBareTag(n) {
		return n
	}
	for _, child := range n.Content {
		if found := findBareTag(child); found != nil {
			return found
		}
	}
	return nil
}

// upToLine returns that line and the last one before it that has content, which
// the parser may have taken for the start of something longer.
func upToLine(text []byte, line int) []byte {
	cursor := syntax.NewCursor(text)
	start, end := cursor.Seek(line, 1), cursor.Seek(line+1, 1)
	for start > 0 {
		previous := bytes.LastIndexByte(text[:start-1], '\n') + 1
		content := bytes.TrimSpace(text[previous:start])
		start = previous
		if len(content) > 0 && content[0] != '#' {
			break
		}
	}
	return text[start:end]
}
