package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/fields"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/ready"
	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest/internal/redact"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// An expectation is one entry of Query.WaitFor.
type expectation func(*unstructured.Unstructured) ready.Status

func parseExpectations(texts []string) ([]expectation, error) {
	expectations := make([]expectation, len(texts))
	for i, text := range texts {
		parsed, err := parseExpectation(text)
		if err != nil {
			return nil, fmt.Errorf("%w %q: %w", option.Advice("{wait_for} has"), text, err)
		}
		expectations[i] = parsed
	}
	return expectations, nil
}

// pathAndValue cuts at the first "=" that is not in brackets.
var pathAndValue = regexp.MustCompile(`^((?:[^=\[]|\[[^\]]*\])*)=(.*)$`)

func parseExpectation(text string) (expectation, error) {
	subject, wanted, hasValue := text, "", false
	if parts := pathAndValue.FindStringSubmatch(text); parts != nil {
		subject, wanted, hasValue = parts[1], parts[2], true
	}
	switch {
	case text == "exists":
		return func(*unstructured.Unstructured) ready.Status { return ready.Status{} }, nil
	case text == "ready":
		return readiness, nil
	case subject == "condition" && wanted == "":
		return nil, errors.New("expected condition=TYPE, such as condition=Ready")
	case subject == "condition":
		name, status, _ := strings.Cut(wanted, "=")
		return func(live *unstructured.Unstructured) ready.Status {
			return ready.Require(live, name, cmp.Or(status, "True"), valueHider(live))
		}, nil
	}
	path, err := fields.ParsePath(subject)
	return func(live *unstructured.Unstructured) ready.Status {
		values := path.Select(live.Object)
		switch {
		case hasValue && !slices.ContainsFunc(values, func(value any) bool { return fmt.Sprint(value) == wanted }):
			return ready.Status{Reason: subject + " does not have the wanted value"}
		case !hasValue && !slices.ContainsFunc(values, isFilled):
			return ready.Status{Reason: subject + " has no value"}
		}
		return ready.Status{}
	}, err
}

// isFilled is false for what stands in for a value that is still to come, as `loadBalancer: {}` does.
func isFilled(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return len(value) > 0
	case []any:
		return len(value) > 0
	}
	return value != ""
}

func meets(live *unstructured.Unstructured, expectations []expectation) error {
	for _, check := range expectations {
		switch status := check(live); {
		case status.Failed:
			return errors.New("it failed: " + status.Reason)
		case status.Reason != "":
			return waitingFor(status.Reason)
		}
	}
	return nil
}

func readiness(live *unstructured.Unstructured) ready.Status {
	return ready.Check(live, valueHider(live))
}

// valueHider takes an object's values, other than those of its status, out of a controller's message.
func valueHider(live *unstructured.Unstructured) func(string) string {
	declared := maps.Clone(live.Object)
	delete(declared, "status")
	return func(message string) string { return redact.Message(message, declared) }
}
