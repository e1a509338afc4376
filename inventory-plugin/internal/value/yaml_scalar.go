package value

import (
	"fmt"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// scalar writes v. If it may fold, further lines start at indent.
func (e *emitter) scalar(v any, indent int, fold bool) {
	switch v := v.(type) {
	case string:
		e.text(v, indent, fold)
	case Unsafe:
		if IsTemplate(string(v)) {
			e.write("!unsafe ")
		}
		e.text(string(v), indent, fold)
	case Vault:
		e.vault(string(v), indent)
	case *Time:
		e.words(Str(v), indent, fold)
	case float64:
		e.write(floatText(v))
	default:
		e.write(KeyText(v))
	}
}

func floatText(f float64) string {
	text := Repr(f)
	switch {
	case strings.HasSuffix(text, "inf"), text == "nan":
		return text[:len(text)-3] + "." + text[len(text)-3:]
	case !strings.Contains(text, "."):
		return strings.Replace(text, "e", ".0e", 1)
	}
	return text
}

func (e *emitter) vault(envelope string, indent int) {
	e.write("!vault ")
	body, ended := strings.CutSuffix(envelope, "\n")
	if !strings.HasPrefix(body, "$") || strings.HasSuffix(body, "\n") || strings.ContainsFunc(body, needsEscape) {
		e.doubleQuoted(envelope, indent, true)
		return
	}
	e.write("|")
	if !ended {
		e.write("-")
	}
	for line := range strings.SplitSeq(body, "\n") {
		e.newline(indent)
		e.write(line)
	}
}

// text chooses the plainest style that reads back as the same string.
func (e *emitter) text(s string, indent int, fold bool) {
	switch {
	case strings.ContainsFunc(s, needsEscape), strings.Contains(s, " \n"), strings.Contains(s, "\n "), e.tidy && strings.Contains(s, "\n"):
		e.doubleQuoted(s, indent, fold)
	case canBePlain(s):
		e.words(s, indent, fold)
	default:
		e.write("'")
		e.words(strings.ReplaceAll(s, "'", "''"), indent, fold)
		e.write("'")
	}
}

func needsEscape(r rune) bool {
	return r != '\n' && r < ' ' || r >= 0x7f && r < 0xa0 || r == 0x2028 || r == 0x2029 || r == 0xfeff || r > 0xfffd
}

func canBePlain(s string) bool {
	padded := s + " "
	if strings.IndexByte(" #,[]{}&*!|>'\"%@`", padded[0]) >= 0 || strings.HasSuffix(s, " ") {
		return false
	}
	for _, start := range []string{"- ", "? ", "---", "..."} {
		if strings.HasPrefix(padded, start) {
			return false
		}
	}
	if strings.Contains(padded, ": ") || strings.Contains(s, " #") || strings.Contains(s, "\n") {
		return false
	}
	resolved, err := yaml11.Resolve(s, yaml11.Ansible)
	return err == nil && resolved.Kind == yaml11.String
}

// words writes text in which a line break reads as a space, so that a real one is written twice.
func (e *emitter) words(s string, indent int, fold bool) {
	for i := range len(s) {
		switch {
		case s[i] == '\n':
			if i == 0 || s[i-1] != '\n' {
				e.newline(0)
			}
			if strings.HasPrefix(s[i+1:], "\n") {
				e.newline(0)
			} else {
				e.newline(indent)
			}
		case fold && e.canFoldAt(s, i) && s[i+1] != ' ':
			e.newline(indent)
		default:
			e.out = append(e.out, s[i])
		}
	}
}

func (e *emitter) canFoldAt(s string, i int) bool {
	return s[i] == ' ' && i > 0 && i < len(s)-1 && s[i-1] != ' ' && e.pastFold()
}

var yamlEscapes = map[rune]byte{
	0: '0', '\a': 'a', '\b': 'b', '\t': 't', '\n': 'n', '\v': 'v', '\f': 'f', '\r': 'r', 0x1b: 'e',
	'"': '"', '\\': '\\', 0x85: 'N', 0x2028: 'L', 0x2029: 'P',
}

func (e *emitter) doubleQuoted(s string, indent int, fold bool) {
	e.write(`"`)
	for i, r := range s {
		switch letter, short := yamlEscapes[r]; {
		case short:
			e.out = append(e.out, '\\', letter)
		case fold && e.canFoldAt(s, i):
			e.newline(indent)
			if s[i+1] == ' ' {
				e.write(`\`)
			}
		case !needsEscape(r):
			e.write(string(r))
		case r <= 0xff:
			e.out = fmt.Appendf(e.out, `\x%02X`, r)
		case r <= 0xffff:
			e.out = fmt.Appendf(e.out, `\u%04X`, r)
		default:
			e.out = fmt.Appendf(e.out, `\U%08X`, r)
		}
	}
	e.write(`"`)
}
