package main

import (
	"regexp"
	"strings"
)

const blanks = " \t"

func trim(text string) string { return trimRight(text[len(indentOf(text)):]) }

func trimRight(text string) string {
	for text != "" && isBlank(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

func indentOf(text string) string {
	n := 0
	for n < len(text) && isBlank(text[n]) {
		n++
	}
	return text[:n]
}

func isComment(text string) bool {
	return strings.HasPrefix(trim(text), ";") || strings.HasPrefix(trim(text), "#")
}

var header = regexp.MustCompile(`^[ \t]*\[(.*?)\][ \t]*(?:[;#].*)?$`)

func parseHeader(text string) (name string, ok bool) {
	if !strings.HasPrefix(trim(text), "[") {
		return "", false
	}
	match := header.FindStringSubmatch(text)
	if match == nil {
		return "", false
	}
	return trim(match[1]), true
}

// An entry is a line with a key, in the pieces that make it up.
type entry struct {
	indent, key string
	// separator is = or : with the space around it, or empty if the key stands alone.
	separator string
	value     string
	// rest is trailing space and any comment.
	rest string
}

func (e entry) String() string {
	if e.value == noValue {
		return e.indent + e.key + e.rest
	}
	return e.indent + e.key + e.separator + e.value + e.rest
}

// withValue gives "key =" the space that goes before a value.
func (e entry) withValue(value string) entry {
	if e.value == "" && e.separator != "=" && !isBlank(e.separator[len(e.separator)-1]) {
		e.separator += " "
	}
	e.value = value
	return e
}

func parseEntry(text string, inlineComments bool) entry {
	e := entry{indent: indentOf(text), value: noValue}
	text = text[len(e.indent):]
	body := text
	if inlineComments {
		body = text[:commentStart(text)]
	}
	body = trimRight(body)
	e.key, e.rest = body, text[len(body):]
	at := separatorIndex(body)
	if at < 0 {
		return e
	}
	e.key, e.value = trim(body[:at]), trim(body[at+1:])
	e.separator = body[len(e.key) : len(body)-len(e.value)]
	if e.value == "" && trim(e.rest) == "" {
		e.separator, e.rest = e.separator+e.rest, ""
	}
	return e
}

// separatorIndex takes a colon only after one word and before a space, since
// keys such as "fruit:model" and "idmap config * : range" hold one.
func separatorIndex(text string) int {
	at := strings.IndexAny(text, "=:")
	if at > 0 && text[at] == ':' && !strings.ContainsAny(trim(text[:at]), blanks) && (at+1 == len(text) || isBlank(text[at+1])) {
		return at
	}
	return strings.IndexByte(text, '=')
}

// commentStart finds a ; or # that follows a space outside double quotes. A
// value may still start with #, as a colour or a channel does.
func commentStart(text string) int {
	quoted := false
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && quoted:
			i++
		case c == '"':
			quoted = !quoted
		case quoted || !isBlank(text[i-1]):
		case c == ';':
			return i
		case c == '#':
			before := trimRight(text[:i])
			if separatorIndex(before) != len(before)-1 || i+1 < len(text) && isBlank(text[i+1]) {
				return i
			}
		}
	}
	return len(text)
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }
