// Package pattern matches exactly as Python's re does, or refuses to. Package
// pyregexp reads far more of that syntax, but only nearly as Python would.
package pattern

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// ErrInexact means that only Python can tell the result. It quotes no text.
var ErrInexact = errors.New("a pattern or its text needs Python's own regular expressions")

// Flags say how a pattern is read.
type Flags struct {
	// Bytes matches byte by byte, with classes of ASCII alone.
	Bytes             bool
	Multiline, DotAll bool
	ignoreCase        bool
}

// A Pattern is a compiled regular expression.
type Pattern struct {
	Flags
	re          *regexp2.Regexp
	groups      int
	names       map[string]int
	usesClasses bool
}

var leadingFlags = regexp.MustCompile(`^\(\?[ims]+\)`)

// Compile reads a pattern.
func Compile(source string, flags Flags) (*Pattern, error) {
	inline := leadingFlags.FindString(source)
	flags.ignoreCase = strings.Contains(inline, "i")
	flags.Multiline = flags.Multiline || strings.Contains(inline, "m")
	flags.DotAll = flags.DotAll || strings.Contains(inline, "s")
	p := &Pattern{Flags: flags, names: map[string]int{}}
	runes, err := p.runes(source[len(inline):])
	if err != nil {
		return nil, err
	}
	t := translator{rest: runes, names: p.names}
	t.alternatives()
	if t.failed || len(t.rest) > 0 {
		return nil, ErrInexact
	}
	p.groups, p.usesClasses = t.groups, t.usesClasses

	options := regexp2.None
	for option, set := range map[regexp2.RegexOptions]bool{regexp2.IgnoreCase: flags.ignoreCase, regexp2.Multiline: flags.Multiline, regexp2.Singleline: flags.DotAll} {
		if set {
			options |= option
		}
	}
	p.re, err = regexp2.Compile(t.out.String(), options)
	if err != nil {
		return nil, ErrInexact
	}
	p.re.MatchTimeout = 2 * time.Second
	return p, nil
}

// highBytes is where bytes outside ASCII go: to characters of no class and no case.
const highBytes = 0xE000

func (p *Pattern) runes(text string) ([]rune, error) {
	if p.Bytes {
		runes := make([]rune, len(text))
		for i, b := range []byte(text) {
			runes[i] = rune(b)
			if b >= utf8.RuneSelf {
				runes[i] += highBytes
			}
		}
		return runes, nil
	}
	if !utf8.ValidString(text) || strings.ContainsFunc(text, p.isDisputed) {
		return nil, ErrInexact
	}
	return []rune(text), nil
}

// isDisputed reports whether the two engines might class r differently.
func (p *Pattern) isDisputed(r rune) bool {
	if r < utf8.RuneSelf {
		return p.usesClasses && 0x1c <= r && r <= 0x1f
	}
	if p.ignoreCase && unicode.IsLetter(r) {
		return true
	}
	const cyrillicEnd = 0x500 // every Python knows the letters up to here
	agreed := r < cyrillicEnd && unicode.IsLetter(r) || unicode.In(r, unicode.Po, unicode.Pd, unicode.Pi, unicode.Pf, unicode.Sm, unicode.Sc, unicode.So)
	return p.usesClasses && !agreed
}

func (p *Pattern) text(runes []rune) string {
	if !p.Bytes {
		return string(runes)
	}
	text := make([]byte, len(runes))
	for i, r := range runes {
		text[i] = byte(r)
	}
	return string(text)
}

// A Match is one place where a pattern was found.
type Match struct {
	pattern *Pattern
	subject []rune
	match   *regexp2.Match
}

// Search returns the first match in text, or nil.
func (p *Pattern) Search(text string) (*Match, error) {
	runes, err := p.runes(text)
	if err != nil {
		return nil, err
	}
	match, err := p.re.FindRunesMatch(runes)
	if err != nil {
		return nil, ErrInexact
	}
	if match == nil {
		return nil, nil
	}
	return &Match{p, runes, match}, nil
}

// Around splits the searched text at a named group, which must have taken part.
func (m *Match) Around(name string) (before, group, after string, err error) {
	found := m.match.GroupByNumber(m.pattern.names[name])
	if len(found.Captures) == 0 {
		return "", "", "", ErrInexact
	}
	from, to := found.RuneIndex, found.RuneIndex+found.RuneLength
	return m.pattern.text(m.subject[:from]), m.pattern.text(m.subject[from:to]), m.pattern.text(m.subject[to:]), nil
}

// Expand fills the match's groups into a template.
func (m *Match) Expand(template string) (string, error) {
	return m.pattern.expand(template, func(number int) string { return m.pattern.text(m.match.GroupByNumber(number).Runes()) })
}

var (
	templateEscape = regexp.MustCompile(`(?s)\\(?:g<\w+>|[0-9]+|.|$)`)
	characters     = map[string]string{`\n`: "\n", `\t`: "\t", `\r`: "\r", `\\`: `\`}
)

func (p *Pattern) expand(template string, group func(int) string) (expanded string, err error) {
	expanded = templateEscape.ReplaceAllStringFunc(template, func(escape string) string {
		if character, ok := characters[escape]; ok {
			return character
		}
		if len(escape) > 1 && !isAlphanumeric(rune(escape[1])) {
			return escape
		}
		name, bracketed := strings.CutSuffix(strings.TrimPrefix(escape[1:], "g<"), ">")
		if number := p.names[name]; bracketed && number > 0 {
			return group(number)
		}
		number, notNumber := strconv.Atoi(name)
		if isOctal := !bracketed && (len(name) > 2 || strings.HasPrefix(name, "0")); notNumber != nil || isOctal || number > p.groups {
			err = ErrInexact
			return ""
		}
		return group(number)
	})
	return expanded, err
}

// ReplaceAll replaces each match with the expanded template, and counts them.
func (p *Pattern) ReplaceAll(text, template string) (replaced string, count int, err error) {
	if _, err := p.expand(template, func(int) string { return "" }); err != nil {
		return "", 0, err
	}
	m, err := p.Search(text)
	if m == nil {
		return text, 0, err
	}
	var out strings.Builder
	done := 0
	for ; m.match != nil; count++ {
		if m.match.RuneLength == 0 { // the two go on from different places
			return "", 0, ErrInexact
		}
		expanded, _ := m.Expand(template)
		out.WriteString(p.text(m.subject[done:m.match.RuneIndex]) + expanded)
		done = m.match.RuneIndex + m.match.RuneLength
		m.match, err = p.re.FindNextMatch(m.match)
		if err != nil {
			return "", 0, ErrInexact
		}
	}
	return out.String() + p.text(m.subject[done:]), count, nil
}
