// Package option binds named options to the fields of a Go value, so that one
// table gives every front its names, types, documentation and decoding.
package option

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/agext/levenshtein"
)

// An Option is one named setting and the field that holds it.
type Option struct {
	// Name is in snake_case.
	Name    string
	Aliases []string
	// Doc is one or more full sentences, with code in backticks.
	Doc      string
	Required bool
	// NoDefault says that leaving out a *bool means neither true nor false.
	NoDefault bool
	// Choices lists the allowed values of a text option. Nil allows any.
	Choices []string
	// Field points to a string, bool, time.Duration, []string, []any,
	// map[string]string, map[string]any or any, or is a Decoder. Where unset differs from the zero
	// value, it points to a *string or *bool.
	Field any
}

// A Decoder is a field that reads its own value.
type Decoder interface {
	DecodeOption(value any) error
}

// A Set is the options of one resource or command.
type Set []Option

// An Error is a fault in one option. It never quotes the value of a free-text
// option, which may be a secret.
type Error struct {
	Option string
	Err    error
}

func (e *Error) Error() string { return fmt.Sprintf("option %q: %v", e.Option, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// Errorf returns an *Error for the named option.
func Errorf(name, format string, args ...any) error {
	return &Error{Option: name, Err: fmt.Errorf(format, args...)}
}

// Find returns the option that has this name or alias.
func (s Set) Find(name string) (Option, bool) {
	for _, o := range s {
		if o.Name == name || slices.Contains(o.Aliases, name) {
			return o, true
		}
	}
	return Option{}, false
}

// Take removes the set's options from values and returns them.
func (s Set) Take(values map[string]any) map[string]any {
	taken := map[string]any{}
	for name, value := range values {
		if _, ok := s.Find(name); ok {
			taken[name] = value
			delete(values, name)
		}
	}
	return taken
}

// Decode stores values, as encoding/json decodes them, in the fields. Nil is
// unset, and "yes" is true. It joins one *Error for each fault.
func (s Set) Decode(values map[string]any) error {
	var errs []error
	givenAs := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		o, known := s.Find(name)
		switch {
		case !known:
			errs = append(errs, s.unknown(name))
		case values[name] == nil:
		case givenAs[o.Name] != "":
			errs = append(errs, Errorf(name, "means the same as %q; give only one", givenAs[o.Name]))
		default:
			givenAs[o.Name] = name
			if err := o.decode(values[name]); err != nil {
				errs = append(errs, &Error{Option: name, Err: err})
			}
		}
	}
	for _, o := range s {
		if o.Required && givenAs[o.Name] == "" {
			errs = append(errs, Errorf(o.Name, "is required"))
		}
	}
	return errors.Join(errs...)
}

// Encode returns the options that are set, in a form that Decode reads back.
func (s Set) Encode() map[string]any {
	values := map[string]any{}
	for _, o := range s {
		field := reflect.ValueOf(o.Field).Elem()
		if field.IsZero() {
			continue
		}
		field = reflect.Indirect(field)
		switch {
		case field.Type() == reflect.TypeFor[time.Duration]():
			values[o.Name] = time.Duration(field.Int()).String()
		case field.Kind() == reflect.String:
			values[o.Name] = field.String()
		default:
			values[o.Name] = field.Interface()
		}
	}
	return values
}

// Check reports each text field that holds none of its choices.
func (s Set) Check() error {
	var errs []error
	for _, o := range s {
		if text, ok := o.Field.(*string); ok && *text != "" {
			if err := o.checkChoice(*text); err != nil {
				errs = append(errs, &Error{Option: o.Name, Err: err})
			}
		}
	}
	return errors.Join(errs...)
}

func (s Set) unknown(name string) error {
	names := make([]string, len(s))
	for i, o := range s {
		names[i] = o.Name
	}
	if near := Suggest(name, names); near != "" {
		return Errorf(name, "is unknown; did you mean %q?", near)
	}
	return Errorf(name, "is unknown; the options are %s", strings.Join(names, ", "))
}

// Suggest returns the candidate that name is most likely a misspelling of, or
// "". Case counts for nothing, and name itself is never suggested.
func Suggest(name string, candidates []string) string {
	best, bestDistance := "", min(3, len(name))
	for _, candidate := range candidates {
		if candidate == name || max(len(candidate)-len(name), len(name)-len(candidate)) >= bestDistance {
			continue
		}
		if d := levenshtein.Distance(strings.ToLower(name), strings.ToLower(candidate), nil); d < bestDistance && d < len(candidate) {
			best, bestDistance = candidate, d
		}
	}
	return best
}
