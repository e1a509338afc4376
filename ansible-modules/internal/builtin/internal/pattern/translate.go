package pattern

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// A translator rewrites a pattern for regexp2. It knows only what means the
// same there as in Python, and stops at anything else.
type translator struct {
	rest   []rune
	out    strings.Builder
	groups int
	names  map[string]int
	// usesClasses is set by \w, \s, \d and \b, whose members depend on Unicode's tables.
	usesClasses bool
	failed      bool
}

var (
	groupStart = regexp.MustCompile(`^\?(?:[:=!]|P<([A-Za-z_][A-Za-z_0-9]*)>)`)
	repeat     = regexp.MustCompile(`^(?:[*+?]|\{[0-9]{1,3}(?:,[0-9]{0,3})?\})\??`)
	oddRepeat  = regexp.MustCompile(`^[0-9]*,?[0-9]*\}`)
)

func (t *translator) next() rune {
	if len(t.rest) == 0 {
		t.failed = true
		return 0
	}
	r := t.rest[0]
	t.rest = t.rest[1:]
	return r
}

func (t *translator) take(r rune) bool {
	found := len(t.rest) > 0 && t.rest[0] == r
	if found {
		t.next()
	}
	return found
}

// alternatives reads up to a closing bracket, and reports whether that can match nothing.
func (t *translator) alternatives() (empty bool) {
	sequenceEmpty := true
	for !t.failed && len(t.rest) > 0 && t.rest[0] != ')' {
		if t.take('|') {
			t.out.WriteByte('|')
			empty, sequenceEmpty = empty || sequenceEmpty, true
			continue
		}
		atomEmpty, repeatable := t.atom()
		count := repeat.FindString(string(t.rest))
		// The two disagree on what a loop captures in a round that matches nothing.
		if count != "" && (!repeatable || atomEmpty && count != "?") {
			t.failed = true
		}
		t.out.WriteString(count)
		t.rest = t.rest[len(count):]
		optional := strings.HasPrefix(count, "*") || strings.HasPrefix(count, "?") || strings.HasPrefix(count, "{0")
		sequenceEmpty = sequenceEmpty && (atomEmpty || optional)
	}
	return empty || sequenceEmpty
}

func (t *translator) atom() (empty, repeatable bool) {
	switch r := t.next(); r {
	case '^', '$':
		t.out.WriteRune(r)
		return true, false
	case '.':
		t.out.WriteRune(r)
	case '(':
		return t.group()
	case '[':
		t.class()
	case '\\':
		for letter, anchor := range map[rune]string{'A': `\A`, 'Z': `\z`, 'b': `\b`} {
			if t.take(letter) {
				t.out.WriteString(anchor)
				t.usesClasses = t.usesClasses || letter == 'b'
				return true, false
			}
		}
		t.escape()
	case '*', '+', '?':
		t.failed = true
	default:
		t.failed = t.failed || r == '{' && oddRepeat.MatchString(string(t.rest))
		t.literal(r)
	}
	return false, true
}

func (t *translator) group() (empty, repeatable bool) {
	start := groupStart.FindStringSubmatch(string(t.rest))
	opening := "("
	switch {
	case start == nil:
		t.groups++
	case start[1] != "":
		t.groups++
		t.failed = t.failed || t.names[start[1]] != 0
		t.names[start[1]] = t.groups
	default:
		opening += start[0]
	}
	if start != nil {
		t.rest = t.rest[len(start[0]):]
	}
	t.out.WriteString(opening)
	empty = t.alternatives()
	t.out.WriteRune(t.next())
	looksAhead := opening == "(?=" || opening == "(?!"
	return empty || looksAhead, !looksAhead
}

func (t *translator) class() {
	t.out.WriteByte('[')
	if t.take('^') {
		t.out.WriteByte('^')
	}
	for first := true; !t.failed && (first || !t.take(']')); first = false {
		single := t.member()
		if len(t.rest) > 1 && t.rest[0] == '-' && t.rest[1] != ']' {
			t.failed = t.failed || t.rest[1] == '-'
			t.out.WriteRune(t.next())
			if !t.member() || !single {
				t.failed = true
			}
		}
	}
	t.out.WriteByte(']')
}

// member reads one member of a class, and reports whether it is a single character.
func (t *translator) member() bool {
	r := t.next()
	if r == '\\' {
		return t.escape()
	}
	// Python warns of these, which it may one day read as operations on sets.
	if r == '[' || strings.ContainsRune("-&~|", r) && len(t.rest) > 0 && t.rest[0] == r {
		t.failed = true
	}
	t.literal(r)
	return true
}

// escape reads what follows a backslash, and reports whether it is a single character.
func (t *translator) escape() bool {
	switch r := t.next(); {
	case strings.ContainsRune("sSdDwW", r):
		t.out.WriteString(`\` + string(r))
		t.usesClasses = true
		return false
	case strings.ContainsRune("nrt", r):
		t.out.WriteString(`\` + string(r))
	case r >= utf8.RuneSelf || isAlphanumeric(r):
		t.failed = true
	default:
		t.literal(r)
	}
	return true
}

func (t *translator) literal(r rune) {
	if r < utf8.RuneSelf && !isAlphanumeric(r) {
		fmt.Fprintf(&t.out, `\x%02x`, r)
	} else {
		t.out.WriteRune(r)
	}
}

func isAlphanumeric(r rune) bool { return '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z' }
