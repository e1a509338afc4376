package manifest

import (
	"errors"
	"slices"
	"strings"
)

// A selector picks objects of a manifest. An empty part matches any, and Kind may be followed by its group.
type selector ID

func parseSelector(text string) (selector, error) {
	parts := strings.Split(text, "/")
	if len(parts) > 3 || slices.Contains(parts, "") {
		return selector{}, errors.New("expected Kind, Kind/name or Kind/namespace/name")
	}
	parsed := selector{Kind: parts[0]}
	if len(parts) > 1 {
		parsed.Name = parts[len(parts)-1]
	}
	if len(parts) > 2 {
		parsed.Namespace = parts[1]
	}
	return parsed, nil
}

func (want selector) matches(id ID) bool {
	return (want.Kind == "" || strings.EqualFold(want.Kind, id.Kind) || strings.EqualFold(want.Kind, id.Kind+"."+id.Group)) &&
		(want.Namespace == "" || want.Namespace == id.Namespace) &&
		(want.Name == "" || want.Name == id.Name)
}
