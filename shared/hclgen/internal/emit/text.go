package emit

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/unicode/norm"
)

// maxHeredocLines bounds heredocs, which HCL parses in time quadratic in their lines.
const maxHeredocLines = 2000

// ErrInexact marks text that Terraform would alter as it read it.
var ErrInexact = errors.New("HCL cannot carry this text exactly")

var templateEscaper = strings.NewReplacer("${", "$${", "%{", "%%{")

// CheckText returns ErrInexact unless an HCL string can hold exactly the bytes of s.
func CheckText(s string) error {
	switch {
	case !utf8.ValidString(s):
		return fmt.Errorf("%w: it is not valid UTF-8", ErrInexact)
	case !norm.NFC.IsNormalString(s):
		return fmt.Errorf("%w: it is not in Unicode normal form C, to which Terraform converts every string", ErrInexact)
	}
	return nil
}

// Quote returns s as a quoted string in which nothing is interpolated.
func Quote(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range templateEscaper.Replace(s) {
		switch {
		case r == '"' || r == '\\':
			b.WriteByte('\\')
			b.WriteRune(r)
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\r':
			b.WriteString(`\r`)
		case r == '\t':
			b.WriteString(`\t`)
		case unicode.IsPrint(r):
			b.WriteRune(r)
		case r > 0xffff:
			fmt.Fprintf(&b, `\U%08x`, r)
		default:
			fmt.Fprintf(&b, `\u%04x`, r)
		}
	}
	b.WriteByte('"')
	return b.String()
}

// heredoc writes text of several whole lines as a heredoc, without the newline
// that must follow its end marker. The indented form is preferred, but it
// strips white space by subtle rules, so the parser judges each form.
func heredoc(s string, depth int) (string, bool) {
	count := strings.Count(s, "\n")
	if count < 2 || count > maxHeredocLines || !strings.HasSuffix(s, "\n") ||
		strings.ContainsFunc(s, invisible) || CheckText(s) != nil {
		return "", false
	}
	marker := endMarker(s)
	body := templateEscaper.Replace(s)
	for _, doc := range []string{
		"<<-" + marker + "\n" + indentLines(body, Indent(depth+1)) + Indent(depth) + marker,
		"<<" + marker + "\n" + body + marker,
	} {
		if readsAs(doc+"\n", s) {
			return doc, true
		}
	}
	return "", false
}

func invisible(r rune) bool {
	return r != '\n' && r != '\t' && !unicode.IsGraphic(r)
}

// endMarker returns a word that no line of s could be taken for, however indented.
func endMarker(s string) string {
	taken := map[string]bool{}
	for line := range strings.Lines(s) {
		taken[strings.TrimSpace(line)] = true
	}
	marker := "EOT"
	for n := 2; taken[marker]; n++ {
		marker = "EOT" + strconv.Itoa(n)
	}
	return marker
}

func indentLines(text, indent string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			b.WriteString(indent)
		}
		b.WriteString(line)
	}
	return b.String()
}

func readsAs(source, want string) bool {
	expr, diags := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
	if diags.HasErrors() {
		return false
	}
	got, diags := expr.Value(nil)
	return !diags.HasErrors() && got.Type() == cty.String && got.AsString() == want
}
