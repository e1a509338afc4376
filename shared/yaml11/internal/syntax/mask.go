package syntax

import (
	"bytes"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Stand-ins, from the code points that Unicode sets aside for a program's
// internal use. Each is as many characters as what it hides, so columns hold.
const (
	hiddenQuestionMark = "\uFDD0"
	hiddenSlashEscape  = "\uFDD1\uFDD1"
)

// A mask hides from the parser three things that it refuses and libyaml takes:
// a ? inside an unquoted flow scalar, the escape \/, and %YAML 1.2. It is only
// tried on text that failed to parse as it stands.
type mask struct{ text []byte }

var versionDirective = regexp.MustCompile(`(?m)^(%YAML[ \t]+1\.)2\b`)

// newMask returns nil when the text has nothing to hide.
func newMask(text []byte) *mask {
	if bytes.ContainsAny(text, hiddenQuestionMark+hiddenSlashEscape) {
		return nil
	}
	masked := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		switch rest := text[i:]; {
		case bytes.HasPrefix(rest, []byte(`\\`)):
			masked = append(masked, `\\`...)
			i++
		case bytes.HasPrefix(rest, []byte(`\/`)):
			masked = append(masked, hiddenSlashEscape...)
			i++
		case rest[0] == '?' && continuesScalar(text[:i]):
			masked = append(masked, hiddenQuestionMark...)
		default:
			masked = append(masked, rest[0])
		}
	}
	masked = versionDirective.ReplaceAll(masked, []byte("${1}1"))
	if bytes.Equal(masked, text) {
		return nil
	}
	return &mask{masked}
}

// continuesScalar reports whether a ? after this text cannot start a key.
func continuesScalar(before []byte) bool {
	trimmed := bytes.TrimRight(before, " \t")
	if len(trimmed) == 0 {
		return false
	}
	indicators := "[{,\r\n"
	if len(trimmed) < len(before) {
		indicators += "-?:"
	}
	return strings.IndexByte(indicators, trimmed[len(trimmed)-1]) < 0
}

func (m *mask) restore(n *yaml.Node) {
	slash := `\/`
	if n.Style&yaml.DoubleQuotedStyle != 0 {
		slash = "/"
	}
	n.Value = strings.ReplaceAll(strings.ReplaceAll(n.Value, hiddenQuestionMark, "?"), hiddenSlashEscape, slash)
	for _, child := range n.Content {
		m.restore(child)
	}
}
