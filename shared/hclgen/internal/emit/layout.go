package emit

import (
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2/hclwrite"
)

// Indent returns the white space that starts a line depth levels in.
func Indent(depth int) string {
	return strings.Repeat("  ", depth)
}

// Format lays out whole lines of HCL as they would stand depth blocks deep.
// Heredocs keep their text.
func Format(lines string, depth int) string {
	text := string(hclwrite.Format([]byte(strings.Repeat("{\n", depth) + lines)))
	return strings.SplitAfterN(text, "\n", depth+1)[depth]
}

// FormatExpression lays out an expression, which then has no final newline.
func FormatExpression(expr string) string {
	return strings.TrimSuffix(strings.TrimPrefix(Format("x = "+expr+"\n", 0), "x = "), "\n")
}

// Comment returns text as comment lines, from which nothing in it can escape.
// Empty text gives no line.
func Comment(text string, depth int) string {
	var b strings.Builder
	b.Grow(len(text) + len(text)/4)
	start := Indent(depth) + "//"
	for line := range strings.Lines(strings.TrimRightFunc(text, unicode.IsSpace)) {
		b.WriteString(start)
		line = strings.TrimRightFunc(Printable(line), unicode.IsSpace)
		if line != "" {
			b.WriteByte(' ')
			b.WriteString(line)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

// CommentOut returns lines of code, laid out at depth, as comment lines.
func CommentOut(code string, depth int) string {
	var b strings.Builder
	for line := range strings.Lines(code) {
		b.WriteString(Indent(depth) + "//")
		line = strings.TrimPrefix(line, Indent(depth))
		if line != "\n" {
			b.WriteByte(' ')
		}
		b.WriteString(line)
	}
	return b.String()
}

// Printable replaces with a space each character that an editor or a terminal
// would act on, other than a tab or a newline.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.IsControl(r) || r == '\u2028' || r == '\u2029' {
			return ' '
		}
		return r
	}, text)
}
