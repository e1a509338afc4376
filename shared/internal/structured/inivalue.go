package structured

import (
	"encoding/json"
	"strings"
)

// booleanWords are the pairs of words for true and false.
var booleanWords = [][2]string{{"true", "false"}, {"yes", "no"}, {"on", "off"}, {"1", "0"}}

// valueEnd returns the length of text without its comment and trailing space.
func (d dialect) valueEnd(text string) int {
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && (quote == '"' || d.name == git):
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case (c == '"' || c == '\'' && i == 0 && d.name != git) && strings.IndexByte(text[i+1:], c) >= 0:
			quote = c
		case strings.IndexByte(d.comments, c) < 0:
		case !d.spaced, i > 0 && isBlank(text[i-1:i]), i == 0 && (c == ';' || strings.HasPrefix(text, "# ")):
			return len(strings.TrimRight(text[:i], blanks))
		}
	}
	return len(strings.TrimRight(text, blanks))
}

// quoteMark returns the quote that stands around the whole of a value, or 0.
func (d dialect) quoteMark(raw string) byte {
	if !d.quotes || len(raw) < 2 || raw[0] != '"' && (raw[0] != '\'' || d.name == git) || strings.IndexByte(raw[1:], raw[0]) != len(raw)-2 {
		return 0
	}
	return raw[0]
}

var (
	gitEscapes   = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`, "\b", `\b`)
	gitUnescapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\t`, "\t", `\b`, "\b", "\\\r\n", "", "\\\n", "", `"`, "")
)

func quoteGit(text string) string { return `"` + gitEscapes.Replace(text) + `"` }

// meaning returns what a value, as it is written, says.
func (d dialect) meaning(raw string) string {
	switch {
	case d.name == git:
		return gitUnescapes.Replace(raw)
	case strings.Contains(raw, "\n"):
		lines := strings.Split(raw, "\n")
		for i, line := range lines {
			lines[i] = strings.Trim(strings.TrimSuffix(strings.TrimRight(line, whitespace), `\`), blanks)
		}
		if d.backslash {
			return strings.TrimSpace(strings.Join(lines, " "))
		}
		return strings.Join(lines, "\n")
	case d.quoteMark(raw) != 0:
		return raw[1 : len(raw)-1]
	}
	return raw
}

// readings returns what a value can stand for besides its text.
func (d dialect) readings(raw string) []any {
	var values []any
	text := d.meaning(raw)
	if d.name != git && text != raw {
		values = append(values, raw)
	}
	if words, found := booleanPair(text); found {
		values = append(values, strings.EqualFold(text, words[0]))
	}
	if value, _ := DecodeJSON(text); value == json.Number(text) {
		values = append(values, value)
	}
	return values
}

func booleanPair(text string) (words [2]string, found bool) {
	for _, words := range booleanWords {
		if strings.EqualFold(text, words[0]) || strings.EqualFold(text, words[1]) {
			return words, true
		}
	}
	return booleanWords[0], false
}

// spell returns a value that checkValue takes, in the manner of the one that it replaces.
func (d dialect) spell(value any, old string) string {
	text, isText := value.(string)
	if truth, isBoolean := value.(bool); isBoolean {
		text = spellBoolean(truth, d.meaning(old))
	} else if !isText {
		text = scalarJSON(value)
	}
	raw, _ := d.spellText(text, d.quoteMark(old))
	return raw
}

// spellBoolean answers On with Off, and yes with no.
func spellBoolean(truth bool, old string) string {
	words, found := booleanPair(old)
	word := words[1]
	if truth {
		word = words[0]
	}
	switch {
	case !found || old == strings.ToLower(old):
		return word
	case old == strings.ToUpper(old):
		return strings.ToUpper(word)
	}
	return strings.ToUpper(word[:1]) + word[1:]
}

// spellText returns text as a value, in the given quotes if they can hold it.
func (d dialect) spellText(text string, quote byte) (raw string, ok bool) {
	padded := text != strings.TrimSpace(text)
	if d.name == git {
		if quote != 0 || padded || strings.ContainsAny(text, d.comments) {
			return quoteGit(text), !strings.ContainsAny(text, "\r\x00")
		}
		return gitEscapes.Replace(text), !strings.ContainsAny(text, "\r\x00")
	}
	if strings.ContainsAny(text, "\r\n\x00") {
		return "", false
	}
	bare := !padded && !strings.HasSuffix(text, `\`) && d.valueEnd(text) == len(text)
	if d.name == php && d.quoteMark(text) == 0 && phpNeedsQuotes(text) {
		bare = false
	}
	marks := ""
	if quote != 0 && d.quoteMark(text) == 0 {
		marks = string(quote)
	}
	if !bare && d.quotes && d.name != "" {
		marks += `"'`
	}
	for _, mark := range marks {
		if !strings.ContainsRune(text, mark) && !strings.Contains(text, `\`) || d.name == php && mark == '\'' && !strings.ContainsRune(text, mark) {
			return string(mark) + text + string(mark), true
		}
	}
	return text, bare
}

// phpNeedsQuotes is false for an expression such as E_ALL & ~E_NOTICE.
func phpNeedsQuotes(text string) bool {
	const operators = "&|^~!()"
	isExpression := strings.Contains(text, "E_") && strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_ "+operators) == ""
	return strings.ContainsAny(text, `='"`+operators) && !isExpression
}
