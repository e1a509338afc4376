package pyregexp

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A Template is a replacement for one line: Literals with Groups between them.
// It has one more literal than groups.
type Template struct {
	Literals []string
	Groups   []int
}

var escapes = map[byte]string{'\\': `\`, 't': "\t", 'a': "\a", 'b': "\b", 'f': "\f", 'v': "\v"}

// Template reads a replacement in which \1 and \g<name> stand for groups of r.
// Its errors do not quote the text.
func (r *Regexp) Template(text string) (Template, error) {
	t := Template{Literals: []string{""}}
	for {
		literal, rest, escaped := strings.Cut(text, `\`)
		last := &t.Literals[len(t.Literals)-1]
		*last += literal
		if !escaped {
			return t, nil
		}
		name, after := groupName(rest)
		switch {
		case name != "":
			number, err := strconv.Atoi(name)
			if err != nil {
				number = r.re.GroupNumberFromName(name)
			}
			if number < 0 || number >= len(r.re.GetGroupNumbers()) {
				return t, fmt.Errorf("refers to group %s, which regexp does not have", name)
			}
			t.Groups, t.Literals, text = append(t.Groups, number), append(t.Literals, ""), after
		case rest != "" && escapes[rest[0]] != "":
			*last, text = *last+escapes[rest[0]], rest[1:]
		case rest == "" || rest[0] == '0' || 'a' <= rest[0]|0x20 && rest[0]|0x20 <= 'z':
			return t, errors.New(`has a backslash that starts no group and no escape that fits in one line; write \\ for a backslash`)
		default:
			*last, text = *last+`\`, rest
		}
	}
}

// groupName reads what follows a backslash. The name is empty if that is no group.
func groupName(text string) (name, rest string) {
	if inner, ok := strings.CutPrefix(text, "g<"); ok {
		if name, rest, closed := strings.Cut(inner, ">"); closed {
			return name, rest
		}
	}
	digits := min(len(text)-len(strings.TrimLeft(text, "0123456789")), 2)
	if digits == 0 || text[0] == '0' {
		return "", text
	}
	return text[:digits], text[digits:]
}

// Expand fills in groups, as Regexp.Groups returns them.
func (t Template) Expand(groups []string) string {
	var text strings.Builder
	text.WriteString(t.Literals[0])
	for i, number := range t.Groups {
		text.WriteString(groups[number])
		text.WriteString(t.Literals[i+1])
	}
	return text.String()
}
