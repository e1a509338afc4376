package precedence

import (
	"errors"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

// ParseExtra reads the arguments of -e: @FILE, YAML or JSON in braces, or words of name=value, which are all strings.
func ParseExtra(arguments []string, documents *document.Loader) ([]*model.Var, error) {
	var all []*model.Var
	at := model.Origin{File: "--extra-vars"}
	for _, argument := range arguments {
		var vars []*model.Var
		var err error
		switch {
		case argument == "":
		case argument[0] == '@':
			vars, err = documents.Vars(argument[1:])
		case argument[0] == '{' || argument[0] == '[':
			vars, err = documents.ParseVars([]byte(argument), at)
		default:
			vars, err = parsePairs(argument, at)
			if err != nil {
				err = at.Errorf("%w", err)
			}
		}
		if err != nil {
			return nil, err
		}
		all = append(all, vars...)
	}
	return all, nil
}

func parsePairs(argument string, at model.Origin) ([]*model.Var, error) {
	words, err := splitWords(argument)
	if err != nil {
		return nil, err
	}
	var vars []*model.Var
	for _, word := range words {
		if unescaped, ok := value.Unescape(word); ok {
			word = unescaped
		}
		name, text, ok := strings.Cut(word, "=")
		if !ok || name == "" {
			return nil, errors.New("expected name=value, YAML or JSON in braces, or @FILE; quote a value that has spaces")
		}
		text = strings.TrimSpace(text)
		if n := len(text); n > 1 && text[0] == text[n-1] && (text[0] == '"' || text[0] == '\'') && text[n-2] != '\\' {
			text = text[1 : n-1]
		}
		vars = append(vars, &model.Var{Name: name, Value: text, Origin: at})
	}
	return vars, nil
}

// splitWords splits at the spaces that are in neither quotes nor a Jinja block, and keeps the quotes.
func splitWords(text string) ([]string, error) {
	var words []string
	var quote byte
	start, blocks := 0, 0
	for i := 0; i < len(text); i++ {
		switch c, pair := text[i], text[i:min(i+2, len(text))]; {
		case pair == `\"` || pair == `\'`:
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case pair == "{{" || pair == "{%" || pair == "{#":
			blocks, i = blocks+1, i+1
		case blocks > 0 && (pair == "}}" || pair == "%}" || pair == "#}"):
			blocks, i = blocks-1, i+1
		case blocks == 0 && (c == ' ' || c == '\n'):
			words, start = append(words, text[start:i]), i+1
		}
	}
	if quote != 0 || blocks > 0 {
		return nil, errors.New("a quote or a Jinja block is never closed")
	}
	return slices.DeleteFunc(append(words, text[start:]), func(word string) bool { return word == "" }), nil
}
