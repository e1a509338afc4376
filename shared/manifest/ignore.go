package manifest

import (
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/fields"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/owners"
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
		rule.selector, err = parseSelector(text[:colon])
		if err != nil {
			return rule, fmt.Errorf("%w before the colon", err)
		}
	}
	rule.path, err = fields.ParsePath(text[colon+1:])
	if err != nil {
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

// applyBody returns the declaration for a server-side apply that leaves the ignored fields of s.live alone.
func (s *step) applyBody() *unstructured.Unstructured {
	if len(s.untouched) == 0 {
		return s.desired.DeepCopy()
	}
	body := s.ignoring(fields.Owners{
		Ours:   s.managers.Where(owners.Manager.IsSelf).Fields(),
		Others: s.managers.Where(func(m owners.Manager) bool { return !m.IsSelf() }).Fields(),
	})
	// The body holds live values, which must not overwrite newer ones.
	body.SetResourceVersion(s.live.GetResourceVersion())
	return body
}

// withIgnoredFields returns the declaration with the live value of every ignored field.
func (s *step) withIgnoredFields() map[string]any {
	none := fieldpath.NewSet()
	return s.ignoring(fields.Owners{Ours: none, Others: none, Sole: true}).Object
}

func (s *step) ignoring(sides fields.Owners) *unstructured.Unstructured {
	body := s.desired.DeepCopy()
	for _, path := range s.untouched {
		fields.Ignore(body.Object, s.live.DeepCopy().Object, path, sides)
	}
	mark(body, setOf(s.desired))
	return body
}

func (r *run) assignIgnoreRules() {
	rules, _ := parseIgnoreRules(r.set.IgnoreFields) // Validate has checked them.
	for _, rule := range rules {
		matched := stepsWhere(r.steps, func(s *step) bool { return rule.selector.matches(s.id) })
		for _, s := range matched {
			s.ignored = append(s.ignored, rule.forObject(s.id))
		}
		if len(matched) == 0 && len(r.steps) > 0 {
			r.warn("%s %q, which matches no object of the manifest", r.advise("{ignore_fields} has"), rule.text)
		}
	}
}
