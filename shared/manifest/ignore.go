package manifest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/fields"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// An ignoreRule is one entry of Set.IgnoreFields.
type ignoreRule struct {
	text     string
	selector ID // An empty part matches any; Kind may be followed by its group.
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
	if colon >= 0 {
		parts := strings.Split(text[:colon], "/")
		if len(parts) > 3 || slices.Contains(parts, "") {
			return rule, errors.New("expected Kind, Kind/name or Kind/namespace/name before the colon")
		}
		rule.selector.Kind = parts[0]
		if len(parts) > 1 {
			rule.selector.Name = parts[len(parts)-1]
		}
		if len(parts) > 2 {
			rule.selector.Namespace = parts[1]
		}
	}

	var err error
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

func (r ignoreRule) matches(id ID) bool {
	want := r.selector
	return (want.Kind == "" || strings.EqualFold(want.Kind, id.Kind) || strings.EqualFold(want.Kind, id.Kind+"."+id.Group)) &&
		(want.Namespace == "" || want.Namespace == id.Namespace) &&
		(want.Name == "" || want.Name == id.Name)
}
