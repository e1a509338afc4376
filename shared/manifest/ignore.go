package manifest

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/fields"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// An ignoreRule is one entry of Set.IgnoreFields.
type ignoreRule struct {
	text     string
	selector selector
	path     fields.Path
}

func parseIgnoreRules(texts []string) ([]ignoreRule, error) {
	rules := make([]ignoreRule, 0, len(texts))
	for _, text := range texts {
		rule, err := parseIgnoreRule(text)
		if err != nil {
			return nil, fmt.Errorf("%w %q: %w", option.Advice("{ignore_fields} has"), text, err)
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

func parseIgnoreRule(text string) (ignoreRule, error) {
	rule := ignoreRule{text: text}
	// Both a name and a bracket of the path can hold a colon.
	unbracketed, _, _ := strings.Cut(text, "[")
	colon := strings.LastIndex(unbracketed, ":")
	var err error
	if colon >= 0 {
		if rule.selector, err = parseSelector(text[:colon]); err != nil {
			return rule, fmt.Errorf("%w before the colon", err)
		}
	}
	if rule.path, err = fields.ParsePath(text[colon+1:]); err != nil {
		return rule, err
	}
	if rule.path.EndsInList() {
		return rule, errors.New("expected a path that ends in a field, not in a list item")
	}
	keys := rule.path.Keys()
	inMetadata := len(keys) > 1 && keys[1] != "name" && keys[1] != "namespace"
	if keys[0] == "apiVersion" || keys[0] == "kind" || keys[0] == "metadata" && !inMetadata {
		return rule, errors.New("the fields that identify an object cannot be ignored")
	}
	return rule, nil
}

// forObject follows a Secret's stringData to data, where the server keeps it.
func (r ignoreRule) forObject(id ID) ignoreRule {
	if id.is("Secret") && r.path.Keys()[0] == "stringData" {
		r.path = r.path.Under("data")
	}
	return r
}
