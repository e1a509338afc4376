package tfvalue

import (
	"encoding/json"
	"maps"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// An Object holds the attributes of a configuration, plan or state. An attribute
// that the schema lacks reads as null, and setting it does nothing.
type Object map[string]tftypes.Value

// ObjectOf returns a copy of an object's attributes, or nil for a null or
// unknown object.
func ObjectOf(object tftypes.Value) Object {
	var attributes map[string]tftypes.Value
	if !object.IsKnown() || object.IsNull() || object.As(&attributes) != nil {
		return nil
	}
	return maps.Clone(attributes)
}

// NullObject returns an object's attributes with none set.
func NullObject(object tftypes.Type) Object {
	v := Object{}
	for name, t := range object.(tftypes.Object).AttributeTypes {
		v[name] = tftypes.NewValue(t, nil)
	}
	return v
}

// Value returns the object as a value of type t.
func (v Object) Value(t tftypes.Type) tftypes.Value {
	return tftypes.NewValue(t, map[string]tftypes.Value(v))
}

// Has reports whether an attribute is set, or may turn out to be.
func (v Object) Has(name string) bool {
	value, ok := v[name]
	return ok && !value.IsNull()
}

// Known reports whether each of the named attributes is wholly known, or null.
func (v Object) Known(names ...string) bool {
	for _, name := range names {
		if v.Has(name) && !v[name].IsFullyKnown() {
			return false
		}
	}
	return true
}

// Get returns an attribute as encoding/json would decode it, or nil if any of
// it is unknown.
func (v Object) Get(name string) any {
	if !v.Has(name) || !v.Known(name) {
		return nil
	}
	return Plain(v[name])
}

// Text returns "" for anything but a known string.
func (v Object) Text(name string) string {
	text, _ := v.Get(name).(string)
	return text
}

// Flag reports whether an attribute is true.
func (v Object) Flag(name string) bool { return v.Get(name) == true }

// Texts returns the strings of a known list.
func (v Object) Texts(name string) (texts []string) {
	items, _ := v.Get(name).([]any)
	for _, item := range items {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// Number returns 0 for anything but a known whole number.
func (v Object) Number(name string) int64 {
	written, _ := v.Get(name).(json.Number)
	n, _ := written.Int64()
	return n
}

// AllKnown reports whether every attribute is wholly known.
func (v Object) AllKnown() bool {
	for name := range v {
		if !v.Known(name) {
			return false
		}
	}
	return true
}

// Decode stores the known attributes in the fields of the options of those names.
func (v Object) Decode(options option.Set) error {
	given := make(map[string]any, len(options))
	for _, o := range options {
		given[o.Name] = v.Get(o.Name)
	}
	return options.Decode(given)
}

// Same takes nulls for equal, whatever type a dynamic one has.
func (v Object) Same(name string, other Object) bool {
	if !v.Has(name) || !other.Has(name) {
		return v.Has(name) == other.Has(name)
	}
	return v[name].Equal(other[name])
}

// Copy takes an attribute from another object, if that has it.
func (v Object) Copy(name string, from Object) {
	if value, ok := from[name]; ok {
		v[name] = value
	}
}

// Set takes what tftypes.NewValue does: nil and tftypes.UnknownValue too.
func (v Object) Set(name string, value any) {
	if old, ok := v[name]; ok {
		v[name] = tftypes.NewValue(old.Type(), value)
	}
}

// SetTexts makes an empty list null.
func (v Object) SetTexts(name string, texts []string) {
	if len(texts) == 0 {
		v.Set(name, nil)
		return
	}
	items := make([]tftypes.Value, len(texts))
	for i, text := range texts {
		items[i] = tftypes.NewValue(tftypes.String, text)
	}
	v.Set(name, items)
}
