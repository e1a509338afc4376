package source

import (
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

// hostSurprise says how a value on a host line differs from what it looks like, or returns "".
// text is what the shell-style splitting left of written.
func hostSurprise(v *model.Var, text, written string) string {
	_, isText := v.Value.(string)
	quoted := isQuoted(written)
	switch {
	case quoted && isText:
		return bracketSurprise(v, text)
	case quoted && !startsCollection(text):
		return "is " + describe(v) + ` although it is quoted; for text, quote it twice: "'...'"`
	case isText && startsCollection(written) && text != written:
		return "loses its inner quotes and is text; put single quotes around the whole value"
	case isText && strings.Contains(written, `\`) && !strings.Contains(text, `\`) && !strings.ContainsAny(text, ` "'#`):
		return "loses its backslashes; put it in single quotes"
	}
	return bareSurprise(v, text, `"'...'"`)
}

// groupSurprise is hostSurprise for a line of [group:vars].
func groupSurprise(v *model.Var, text string) string {
	parsed, isText := v.Value.(string)
	switch {
	case isText && isQuoted(text) && parsed == text:
		return "keeps its quotes, since Python cannot read it as a string; remove them"
	case isText && isQuoted(text) && strings.Contains(text, `:\`) && strings.ContainsAny(parsed, "\a\b\f\n\r\t\v"):
		return "has backslashes that become control characters; remove its quotes"
	case isText && parsed == text && (strings.Contains(text, " #") || strings.Contains(text, " ;")):
		return "includes the comment after it; move the comment to its own line"
	case !isText && !startsCollection(text):
		text, _, _ = strings.Cut(text, " #")
	}
	return bareSurprise(v, strings.TrimSpace(text), `"..."`)
}

func bareSurprise(v *model.Var, text, quoting string) string {
	switch parsed := v.Value.(type) {
	case string:
		if parsed != text {
			return ""
		}
		// Ansible converts its own settings, such as ansible_become, from text.
		if meant := lookalike(text); meant != "" && !strings.HasPrefix(v.Name, "ansible_") {
			return "is " + describe(v) + ", which counts as true; write " + meant
		}
		return bracketSurprise(v, text)
	case value.Int, float64:
		if value.Repr(parsed) != text {
			return "becomes " + describe(v) + "; for text, write it as " + quoting
		}
	case *value.List:
		if !startsCollection(text) {
			return "is a list because of its commas; add brackets, or for text write it as " + quoting
		}
	}
	return ""
}

// bracketSurprise finds JSON that stays text because Python does not know its constants.
func bracketSurprise(v *model.Var, text string) string {
	if v.Value != text || !startsCollection(text) || value.IsTemplate(text) {
		return ""
	}
	if strings.Contains(text, "true") || strings.Contains(text, "false") || strings.Contains(text, "null") {
		return "is text, not a list or mapping; Python spells the constants True, False and None"
	}
	return ""
}

// lookalike returns the Python constant that a word of YAML was probably meant as.
func lookalike(text string) string {
	if len(text) > len("false") {
		return ""
	}
	switch strings.ToLower(text) {
	case "true", "yes":
		return "True for a boolean"
	case "false", "no":
		return "False for a boolean"
	case "null":
		return "None for null"
	}
	return ""
}

func describe(v *model.Var) string {
	if model.HoldsSecret(v) {
		return value.TypeName(v.Value)
	}
	return value.TypeName(v.Value) + " (" + value.Brief(v.Value) + ")"
}

func isQuoted(text string) bool {
	return len(text) > 1 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0]
}

func startsCollection(text string) bool {
	return text != "" && (text[0] == '[' || text[0] == '{' || text[0] == '(')
}
