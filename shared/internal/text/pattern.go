package text

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/ensure-suite/terraform-provider-ensure/shared/pyregexp"
)

// A Pattern selects lines. It sees each with an LF at its end, as the patterns
// of lineinfile do, whatever end the line has in the file.
type Pattern struct {
	*pyregexp.Regexp
	// literal is in every match, so a line without it need not be tried.
	literal string
}

var (
	// escapesAndClasses may hold an n or a line end that the pattern does not demand.
	escapesAndClasses = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\[^n]|\[\^?\]?(?:\\.|[^\]])*\]`) })
	pastLineEnd       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\n|\\n)[^$)|?*+]`) })
	// onlyPython is what Go's parser would read in another way: a reference to a
	// group, and a count with no lower bound.
	onlyPython = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\\d|\{,`) })
)

// Compile reads a pattern in Python's syntax.
func Compile(pattern string, ignoreCase bool) (Pattern, error) {
	re, err := pyregexp.Compile(pattern, ignoreCase)
	if err != nil {
		return Pattern{}, err
	}
	plain := escapesAndClasses().ReplaceAllString(strings.ReplaceAll(pattern, `\Z`, "$"), "x")
	if pastLineEnd().MatchString(plain) && !strings.Contains(pattern, "(?x") {
		return Pattern{}, errors.New("the pattern goes on past a line end, but is matched against one line at a time; match one of the lines")
	}
	p := Pattern{Regexp: re}
	if parsed, err := syntax.Parse(pattern, syntax.Perl); err == nil && !ignoreCase && !onlyPython().MatchString(pattern) {
		p.literal = strings.TrimSuffix(longestLiteral(parsed), "\n")
	}
	return p, nil
}

func longestLiteral(re *syntax.Regexp) (longest string) {
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase == 0 && !slices.Contains(re.Rune, utf8.RuneError) {
			return string(re.Rune)
		}
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			if literal := longestLiteral(sub); len(literal) > len(longest) {
				longest = literal
			}
		}
	}
	return longest
}

// Selects reports whether the pattern is found in a line's text.
func (p Pattern) Selects(text string) (bool, error) {
	if !strings.Contains(text, p.literal) {
		return false, nil
	}
	return p.Match(text + "\n")
}

// GroupsIn returns the match in a line's text and then its groups, none with
// the line end, or nil.
func (p Pattern) GroupsIn(text string) ([]string, error) {
	groups, err := p.Groups(text + "\n")
	for i := range groups {
		groups[i] = strings.TrimSuffix(groups[i], "\n")
	}
	return groups, err
}

type grepKey struct {
	pattern    string
	ignoreCase bool
}

// A grep holds the matches among the first seen of Doc.added.
type grep struct {
	Pattern
	matches []*Line
	seen    int
}

// Grep returns the lines that match, in order. It tries a pattern on a line once.
func (d *Doc) Grep(pattern string, ignoreCase bool) ([]*Line, error) {
	key := grepKey{pattern, ignoreCase}
	if d.greps[key] == nil {
		compiled, err := Compile(pattern, ignoreCase)
		if err != nil {
			return nil, err
		}
		d.greps[key] = &grep{Pattern: compiled}
	}
	g := d.greps[key]
	for g.seen = d.skipTo(g.literal, g.seen); g.seen < len(d.added); g.seen = d.skipTo(g.literal, g.seen+1) {
		line := d.added[g.seen]
		if matches, err := g.Selects(line.Text); err != nil {
			return nil, err
		} else if matches {
			g.matches = append(g.matches, line)
		}
	}
	return InOrder(slices.Clone(g.matches)), nil
}

// skipTo returns the first place in d.added, from one on, whose line may hold a
// literal. One search of the whole content is far faster than one of each line.
func (d *Doc) skipTo(literal string, from int) int {
	if from >= len(d.starts) || literal == "" {
		return from
	}
	found := strings.Index(d.content[d.starts[from]:], literal)
	if found < 0 {
		return len(d.starts)
	}
	next, _ := slices.BinarySearch(d.starts, d.starts[from]+int32(found)+1)
	return next - 1
}
