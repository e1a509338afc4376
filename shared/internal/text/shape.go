package text

import (
	"slices"
	"strings"
	"unicode"
)

// Blank is the white space inside a line.
const Blank = " \t\v\f\r"

// A role is what a line does for the structure of its file.
type role int

const (
	plain role = iota
	// section is the header of an INI-style section.
	section
	// match and host start the blocks of sshd_config and ssh_config, which run to
	// the next such line.
	match
	host
	// opens, closes and reopens are for braces and for Apache's tags.
	opens
	closes
	reopens
)

var matchCriteria = []string{
	"all", "user", "group", "host", "address", "localaddress", "localport", "rdomain", "invalid-user", "version",
	"exec", "canonical", "final", "originalhost", "localuser", "localnetwork", "tagged",
}

func roleOf(text string) role {
	text = text[Indent(text):]
	if text == "" || IsComment(text) {
		return plain
	}
	text = strings.TrimRight(text, Blank)
	if code, _, found := strings.Cut(text, " #"); found {
		text = strings.TrimRight(code, Blank)
	}
	switch first, last := text[0], text[len(text)-1]; {
	case first == '}' && last == '{':
		return reopens
	case first == '}', strings.HasPrefix(text, "</"):
		return closes
	case last == '{':
		return opens
	case first == '<' && last == '>' && strings.Count(text, "<") == 1 && !strings.ContainsAny(text[1:2], "?!") && !strings.HasSuffix(text, "/>"):
		return opens
	case first == '[' && SectionName(text) != "":
		return section
	case first == 'M' || first == 'm' || first == 'H':
		return blockRole(strings.Fields(text))
	}
	return plain
}

func blockRole(words []string) role {
	switch {
	case len(words) < 2 || words[1][0] == '=':
		return plain
	case words[0] == "Host":
		return host
	case words[0] == "Match", strings.EqualFold(words[0], "match") && slices.Contains(matchCriteria, strings.ToLower(words[1])):
		return match
	}
	return plain
}

// SectionName returns the name in an INI-style header, or "" for another line,
// such as a shell's test.
func SectionName(text string) string {
	inside, opened := strings.CutPrefix(strings.Trim(text, Blank), "[")
	end := strings.LastIndexByte(inside, ']')
	if comment := strings.IndexAny(inside, "#;"); comment >= 0 && strings.Contains(inside[:comment], "]") {
		end = strings.LastIndexByte(inside[:comment], ']')
	}
	if !opened || end < 0 || strings.ContainsAny(inside, "\r\n") {
		return ""
	}
	rest := strings.Trim(inside[end+1:], Blank)
	isTest := strings.HasPrefix(strings.TrimPrefix(inside, "["), " ") && strings.ContainsAny(inside[:end], "$=!") || strings.Contains(inside[:end], " -")
	if isTest || rest != "" && !IsComment(rest) {
		return ""
	}
	return strings.Trim(inside[:end], Blank)
}

// IsComment reports whether a line starts as a comment does.
func IsComment(text string) bool {
	text = text[Indent(text):]
	return strings.HasPrefix(text, "#") || strings.HasPrefix(text, ";") || strings.HasPrefix(text, "// ")
}

// IsBlank reports whether a line has only white space.
func IsBlank(text string) bool { return strings.Trim(text, Blank) == "" }

// IsHeader reports whether a line starts a section or a Match or Host block.
func IsHeader(text string) bool {
	r := roleOf(text)
	return r == section || r == match || r == host
}

var shellStructure = []string{"fi", "else", "then", "do", "done", "esac", "end", "endif", "endscript", "EOF"}

// IsStructure reports whether a line gives its file a shape, so that it means
// something else wherever it stands again.
func IsStructure(text string) bool {
	hasWord := strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	return !hasWord || roleOf(text) != plain || slices.Contains(shellStructure, strings.Trim(text, Blank+";"))
}

// Indent counts the white space that a line starts with.
func Indent(text string) int {
	if text == "" || text[0] > ' ' { // most lines, each of which is asked several times
		return 0
	}
	return len(text) - len(strings.TrimLeft(text, Blank))
}

// GoesOn reports whether a line ends in a backslash that joins it to the next.
func GoesOn(text string) bool {
	return (len(text)-len(strings.TrimRight(text, `\`)))%2 == 1 && !IsComment(text)
}

// Continuation returns the lines that belong to the setting that starts on line:
// those after a backslash or, as in Python's and Postfix's files, those that
// are indented under NAME = VALUE and name nothing themselves.
func (d *Doc) Continuation(line *Line) []*Line {
	end := line.Index + 1
	for end < len(d.Lines) && (GoesOn(d.Lines[end-1].Text) || hangsFrom(line.Text, d.Lines[end].Text)) {
		end++
	}
	return d.Lines[line.Index+1 : end : end]
}

func hangsFrom(setting, text string) bool {
	return Indent(text) > Indent(setting) && strings.Contains(setting, "=") && !strings.Contains(text, "=") &&
		!IsComment(setting) && !IsComment(text) && !IsStructure(setting) && !IsStructure(text)
}

// IsContinued reports whether the line above ends in a backslash.
func (d *Doc) IsContinued(line *Line) bool {
	return line.Index > 0 && GoesOn(d.Lines[line.Index-1].Text)
}
