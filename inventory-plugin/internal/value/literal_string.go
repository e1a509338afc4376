package value

import (
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/runenames"
)

func (p *literalParser) atString() bool {
	p.peek()
	_, ok := p.prefix()
	return ok
}

// prefix returns the letters before an opening quote.
func (p *literalParser) prefix() (string, bool) {
	quote := strings.IndexAny(p.rest[:min(3, len(p.rest))], `'"`)
	if quote < 0 {
		return "", false
	}
	switch prefix := strings.ToLower(p.rest[:quote]); prefix {
	case "", "r", "u", "b", "rb", "br":
		return prefix, true
	}
	return "", false
}

// adjacentStrings reads adjacent string literals as one.
func (p *literalParser) adjacentStrings() (any, error) {
	var joined strings.Builder
	first, _ := p.prefix()
	isBytes := strings.Contains(first, "b")
	for p.atString() {
		prefix, _ := p.prefix()
		p.rest = p.rest[len(prefix):]
		body, ok := p.quoted()
		if !ok || strings.Contains(prefix, "b") != isBytes || isBytes && utf8.RuneCountInString(body) != len(body) {
			return nil, errNoLiteral
		}
		if !strings.Contains(prefix, "r") {
			body, ok = unescape(body, isBytes)
			if !ok {
				return nil, errNoLiteral
			}
		}
		joined.WriteString(body)
	}
	if isBytes {
		return Unsafe(strings.ToValidUTF8(joined.String(), "?")), nil
	}
	return joined.String(), nil
}

// quoted reads from an opening quote to the closing one, and returns what lies between.
func (p *literalParser) quoted() (string, bool) {
	quote := p.rest[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(p.rest, triple) {
		quote = triple
	}
	text := p.rest[len(quote):]
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if strings.HasPrefix(text[i:], quote) {
			p.rest = text[i+len(quote):]
			return text[:i], true
		}
	}
	return "", false
}

// Unescape resolves Python's backslash escapes. It reports false for one that is malformed.
func Unescape(text string) (string, bool) { return unescape(text, false) }

func unescape(text string, isBytes bool) (string, bool) {
	var out []byte
	for {
		before, after, _ := strings.Cut(text, `\`)
		if after == "" {
			return string(out) + text, true
		}
		out = append(out, before...)
		r, size := escape(after, isBytes)
		switch {
		case size < 0:
			return "", false
		case isBytes:
			out = append(out, byte(r&0xff))
		case unicode.Is(unicode.Cs, r):
			out = append(out, '?')
		default:
			out = utf8.AppendRune(out, r)
		}
		text = after[size:]
	}
}

// escape reads what follows a backslash. The size is -1 if it is malformed, and 0 if the backslash stands for itself.
func escape(text string, isBytes bool) (r rune, size int) {
	c := text[0]
	if i := strings.IndexByte(`\'"abfnrtv`, c); i >= 0 {
		return rune("\\'\"\a\b\f\n\r\t\v"[i]), 1
	}
	switch {
	case c >= '0' && c <= '7':
		for ; size < min(3, len(text)) && text[size] >= '0' && text[size] <= '7'; size++ {
			r = r*8 + rune(text[size]-'0')
		}
		return r, size
	case c == 'x':
		return hexEscape(text, 2)
	case isBytes:
	case c == 'u':
		return hexEscape(text, 4)
	case c == 'U':
		return hexEscape(text, 8)
	case c == 'N':
		return namedEscape(text)
	}
	return '\\', 0
}

func hexEscape(text string, width int) (rune, int) {
	if len(text) <= width {
		return 0, -1
	}
	code, err := strconv.ParseUint(text[1:1+width], 16, 32)
	if err != nil || code > unicode.MaxRune {
		return 0, -1
	}
	return rune(code), 1 + width
}

func namedEscape(text string) (rune, int) {
	name, _, closed := strings.Cut(text, "}")
	if name, opened := strings.CutPrefix(name, "N{"); opened && closed {
		if r, ok := runesByName()[strings.ToUpper(name)]; ok {
			return r, len(name) + len("N{}")
		}
	}
	return 0, -1
}

var runesByName = sync.OnceValue(func() map[string]rune {
	const lastNamedPlane = 0x1ffff
	runes := map[string]rune{}
	for r := range rune(lastNamedPlane) {
		if name := runenames.Name(r); name != "" && name[0] != '<' {
			runes[name] = r
		}
	}
	return runes
})
