// Package pyregexp matches patterns in Python's syntax against bytes in any
// encoding, within a time limit.
package pyregexp

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

const timeLimit = 2 * time.Second

// A Regexp is a compiled pattern. It may be used concurrently.
type Regexp struct {
	source string
	re     *regexp2.Regexp
}

// Compile reads a pattern.
func Compile(pattern string, ignoreCase bool) (*Regexp, error) {
	flags := regexp2.None
	if ignoreCase {
		flags = regexp2.IgnoreCase
	}
	translated, err := translate(pattern)
	var re *regexp2.Regexp
	if err == nil {
		re, err = regexp2.Compile(translated, flags, regexp2.OptionMaintainCaptureOrder())
	}
	if err != nil {
		return nil, fmt.Errorf("not a regular expression: %w", err)
	}
	re.MatchTimeout = timeLimit
	return &Regexp{source: pattern, re: re}, nil
}

// translate rewrites what Python spells otherwise than regexp2.
func translate(pattern string) (string, error) {
	var out strings.Builder
	classStart := -1 // where the members of the open [class] begin
	for i := 0; i < len(pattern); {
		rest := pattern[i:]
		from, to := rest[:1], rest[:1]
		switch {
		case classStart < 0 && strings.HasPrefix(rest, `\Z`):
			from, to = `\Z`, `\z`
		case strings.HasPrefix(rest, `\_`):
			from, to = `\_`, "_"
		case strings.HasPrefix(rest, `\<`), strings.HasPrefix(rest, `\'`):
			from, to = rest[:2], rest[1:2]
		case rest[0] == '\\' && len(rest) > 1:
			from, to = rest[:2], rest[:2]
		case classStart >= 0 && strings.HasPrefix(rest, "[:") && strings.Contains(rest, ":]"):
			return "", errors.New(`Python has no classes such as [[:space:]]; use \s, \d or \w`) //nolint:staticcheck // a proper noun
		case classStart >= 0 && rest[0] == '[':
			to = `\[`
		case classStart >= 0:
			if rest[0] == ']' && i > classStart {
				classStart = -1
			}
		case strings.HasPrefix(rest, "[^"):
			from, to, classStart = "[^", "[^", i+2
		case rest[0] == '[':
			classStart = i + 1
		case strings.HasPrefix(rest, "(?P<"):
			from, to = "(?P<", "(?<"
		case strings.HasPrefix(rest, "(?P=") && strings.Contains(rest, ")"):
			from = rest[:strings.Index(rest, ")")+1]
			to = `\k<` + from[4:len(from)-1] + ">"
		case strings.HasPrefix(rest, "{,") && strings.HasPrefix(strings.TrimLeft(rest[2:], "0123456789"), "}"):
			from, to = "{,", "{0,"
		}
		out.WriteString(to)
		i += len(from)
	}
	return out.String(), nil
}

// Match reports whether the pattern is found anywhere in text.
func (r *Regexp) Match(text string) (bool, error) {
	matched, err := r.re.MatchRunes(toRunes(text))
	return matched, r.tooSlow(err)
}

// Groups returns the first match and then its groups, or nil. A group that
// took no part is empty.
func (r *Regexp) Groups(text string) ([]string, error) {
	match, err := r.re.FindRunesMatch(toRunes(text))
	if match == nil {
		return nil, r.tooSlow(err)
	}
	var groups []string
	for _, group := range match.Groups() {
		groups = append(groups, fromRunes(group.Runes()))
	}
	return groups, nil
}

// tooSlow replaces the library's error, which quotes the text.
func (r *Regexp) tooSlow(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the pattern %q needs more than %v or too much memory for one line; simplify its nested repeats", r.source, timeLimit)
}

// A byte that is not UTF-8 travels as a surrogate, which no valid text holds.
const rawByte = 0xDC00

func toRunes(text string) []rune {
	runes := make([]rune, 0, len(text))
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			r = rawByte + rune(text[0])
		}
		runes, text = append(runes, r), text[size:]
	}
	return runes
}

func fromRunes(runes []rune) string {
	var text []byte
	for _, r := range runes {
		if r&^0xFF == rawByte {
			text = append(text, byte(r))
		} else {
			text = utf8.AppendRune(text, r)
		}
	}
	return string(text)
}
