package option

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

func (o Option) decode(value any) (err error) {
	switch field := o.Field.(type) {
	case Decoder:
		return field.DecodeOption(value)
	case *string:
		*field, err = Text(value)
		if err == nil {
			err = o.checkChoice(*field)
		}
	case **string:
		*field = new(string)
		**field, err = Text(value)
	case *bool:
		*field, err = boolean(value)
	case **bool:
		*field = new(bool)
		**field, err = boolean(value)
	case *time.Duration:
		*field, err = duration(value)
	case *[]string:
		*field, err = texts(value)
	case *map[string]string:
		*field, err = namedTexts(value)
	case *any:
		*field = value
	case *[]any:
		*field, err = exactly[[]any](value, "a list")
	case *map[string]any:
		*field, err = exactly[map[string]any](value, "a mapping")
	default:
		panic(fmt.Sprintf("option %s has a field of type %T", o.Name, o.Field))
	}
	return err
}

func (o Option) checkChoice(text string) error {
	if o.Choices == nil || slices.Contains(o.Choices, text) {
		return nil
	}
	return fmt.Errorf("expected one of %s, not %q", strings.Join(o.Choices, ", "), text)
}

// Text returns a string as it is and a whole number in decimal. It refuses
// other values, since the text that they were written as is lost.
func Text(value any) (string, error) {
	switch v := value.(type) {
	case string:
		return v, nil
	case int:
		return strconv.Itoa(v), nil
	case int64:
		return strconv.FormatInt(v, 10), nil
	case json.Number:
		if !strings.ContainsAny(string(v), ".eE") {
			return string(v), nil
		}
	case map[string]any, []any:
		return "", fmt.Errorf("expected text, not %s; quote it, or serialise it first (to_json)", describe(value))
	}
	return "", fmt.Errorf("expected text, not %s; quote it", describe(value))
}

func boolean(value any) (bool, error) {
	switch strings.ToLower(fmt.Sprint(value)) {
	case "true", "yes", "on", "y", "t", "1":
		return true, nil
	case "false", "no", "off", "n", "f", "0":
		return false, nil
	}
	return false, errors.New("expected true or false")
}

func duration(value any) (time.Duration, error) {
	text, _ := Text(value)
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return 0, fmt.Errorf(`expected a duration with a unit, such as "30s", not %v`, value)
	}
	return d, nil
}

// texts takes a lone text for a list of one.
func texts(value any) ([]string, error) {
	if list, ok := value.([]string); ok {
		return list, nil
	}
	items, ok := value.([]any)
	if !ok {
		items = []any{value}
	}
	list := make([]string, len(items))
	for i, item := range items {
		var err error
		list[i], err = Text(item)
		if err != nil {
			return nil, fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return list, nil
}

// namedTexts takes a mapping, or a list of NAME=VALUE as flags give it.
func namedTexts(value any) (map[string]string, error) {
	named := map[string]string{}
	switch value := value.(type) {
	case map[string]string:
		return value, nil
	case map[string]any:
		for name, item := range value {
			text, err := Text(item)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			named[name] = text
		}
		return named, nil
	}
	items, err := texts(value)
	for i, item := range items {
		name, text, found := strings.Cut(item, "=")
		if !found {
			return nil, fmt.Errorf("item %d: expected NAME=VALUE", i+1)
		}
		named[name] = text
	}
	return named, err
}

func exactly[T any](value any, want string) (T, error) {
	typed, ok := value.(T)
	if !ok {
		return typed, fmt.Errorf("expected %s, not %s", want, describe(value))
	}
	return typed, nil
}

func describe(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case string:
		return "text"
	case bool:
		return "a boolean"
	case map[string]any:
		return "a mapping"
	case []any:
		return "a list"
	}
	return "a number"
}
