package structured

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// yamlValue returns what a scalar means in YAML 1.1. It is text only if every
// reader takes it so.
func yamlValue(y *yaml.Node) any {
	tagged := y.Style&yaml.TaggedStyle != 0
	switch {
	case tagged && y.Tag != "!!str":
		return Literal(y.Tag + " " + y.Value)
	case y.Style != 0:
		return y.Value
	}
	resolved, err := yaml11.Resolve(y.Value, yaml11.Ansible)
	switch {
	case err != nil:
	case resolved.Kind == yaml11.Null || resolved.Kind == yaml11.Bool:
		return resolved.Value()
	case resolved.Kind == yaml11.Int:
		return json.Number(resolved.String())
	case resolved.Kind == yaml11.Float:
		float, _ := resolved.Value().(float64)
		return floatValue(float)
	case isTextToAll(y.Value):
		return y.Value
	}
	return Literal(y.Value)
}

func isTextToAll(plain string) bool {
	if len(plain) > len("false") && unicode.IsLetter(rune(plain[0])) {
		return true // Too long for a keyword, and no number or date.
	}
	for _, dialect := range yaml11.Dialects() {
		if resolved, err := yaml11.Resolve(plain, dialect); err != nil || resolved.Rule != yaml11.RuleString {
			return false
		}
	}
	return true
}

// A yamlStyle is how scalars are to be spelled.
type yamlStyle struct {
	// quote is the mark that text gets even where it needs none, or 0.
	quote byte
	// flow is set within brackets.
	flow bool
	// literal lets text of several lines be written as a | block.
	literal bool
}

func (style yamlStyle) scalar(value any) string {
	switch value := value.(type) {
	case string:
		return style.text(value)
	case json.Number:
		return yamlNumber(value)
	}
	return Canonical(value)
}

// yamlNumber gives an exponent the dot and the sign that YAML 1.1 needs.
func yamlNumber(number json.Number) string {
	mantissa, exponent, found := strings.Cut(strings.ToLower(string(number)), "e")
	if !found {
		return mantissa
	}
	if !strings.Contains(mantissa, ".") {
		mantissa += ".0"
	}
	if !strings.ContainsAny(exponent, "+-") {
		exponent = "+" + exponent
	}
	return mantissa + "e" + exponent
}

func (style yamlStyle) text(text string) string {
	switch {
	case style.quote == '"' || !isPrintable(text):
	case style.quote == '\'':
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case style.canBePlain(text):
		return text
	}
	return strconv.Quote(text) // Each of Go's escapes is one of YAML's.
}

func (style yamlStyle) name(name string) string { return yamlStyle{flow: style.flow}.text(name) }

func (style yamlStyle) canBePlain(text string) bool {
	padded := text + " "
	switch {
	case text == "" || text != strings.TrimSpace(text) || strings.ContainsAny(text[:1], "?:,[]{}#&*!|>'\"%@`"),
		strings.HasPrefix(padded, "- ") || strings.HasPrefix(text, "---") || strings.HasPrefix(text, "..."),
		strings.Contains(padded, ": ") || strings.Contains(text, " #"),
		style.flow && strings.ContainsAny(text, ",[]{}:?"):
		return false
	}
	return isTextToAll(text)
}

// block returns text as the header and lines of a | block, if it can be one.
func (style yamlStyle) block(value any, indent string) (header, lines string, ok bool) {
	text, _ := value.(string)
	body, ended := strings.CutSuffix(text, "\n")
	if !style.literal || !strings.Contains(text, "\n") || body == "" || body != strings.TrimSpace(body) {
		return "", "", false
	}
	var out strings.Builder
	for line := range strings.SplitSeq(body, "\n") {
		if !isPrintable(line) {
			return "", "", false
		}
		out.WriteString("\n")
		if line != "" {
			out.WriteString(indent + line)
		}
	}
	if ended {
		return "|", out.String(), true
	}
	return "|-", out.String(), true
}

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

// inline spells a value on one line.
func (style yamlStyle) inline(n *node) string {
	if n.shape == scalar {
		return style.scalar(n.value)
	}
	style.flow = true
	if n.shape == list {
		return "[" + strings.Join(spellEach(n.children, style.inline), ", ") + "]"
	}
	return "{" + strings.Join(spellEach(n.children, style.inlineEntry), ", ") + "}"
}

func (style yamlStyle) inlineEntry(n *node) string {
	return style.name(n.name) + ": " + style.inline(n)
}
