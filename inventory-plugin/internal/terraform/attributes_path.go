package terraform

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

func descend(v any, path string) any {
	if path == "" {
		return v
	}
	step, rest, _ := strings.Cut(path, ".")
	switch v := v.(type) {
	case map[string]any:
		if whole, ok := v[path]; ok { // a key with dots, such as kubernetes.io/role
			return whole
		}
		return descend(v[step], rest)
	case []any:
		if step == "*" {
			return gather(v, rest)
		}
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(v) {
			return descend(v[i], rest)
		}
	}
	return nil
}

func gather(items []any, path string) []any {
	var found []any
	for _, item := range items {
		switch v := descend(item, path).(type) {
		case nil:
		case []any:
			found = append(found, v...)
		default:
			found = append(found, v)
		}
	}
	return found
}

func convert(v any) any {
	switch v := v.(type) {
	case json.Number:
		if !strings.ContainsAny(string(v), ".eE") {
			return value.Int(v)
		}
		f, _ := v.Float64() // too large is infinite, as in Python
		return f
	case []any:
		list := make(value.List, len(v))
		for i, item := range v {
			list[i] = convert(item)
		}
		return &list
	case map[string]any:
		m := &value.Map{}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			m.Add(key, convert(v[key]))
		}
		return m
	}
	return v
}

// texts returns a scalar, or the scalars of a list, as text. It leaves out what is null or empty.
func texts(v any) []string {
	switch v := v.(type) {
	case *value.List:
		var found []string
		for _, item := range *v {
			found = append(found, texts(item)...)
		}
		return found
	case nil, *value.Map:
		return nil
	}
	if v == "" {
		return nil
	}
	return []string{value.KeyText(v)}
}
