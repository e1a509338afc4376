package host

import (
	"encoding/json"
	"maps"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
)

// values are the attributes of a configuration, plan or state. An attribute
// that the schema lacks reads as null, and setting it does nothing.
type values map[string]tftypes.Value

// valuesOf returns a copy of an object's attributes, or nil for a null or
// unknown object.
func valuesOf(object tftypes.Value) values {
	var attributes map[string]tftypes.Value
	if !object.IsKnown() || object.IsNull() || object.As(&attributes) != nil {
		return nil
	}
	return maps.Clone(attributes)
}

// nullValues returns an object's attributes with none set.
func nullValues(object tftypes.Type) values {
	v := values{}
	for name, t := range object.(tftypes.Object).AttributeTypes {
		v[name] = tftypes.NewValue(t, nil)
	}
	return v
}

func (v values) object(t tftypes.Type) tftypes.Value {
	return tftypes.NewValue(t, map[string]tftypes.Value(v))
}

// has reports whether an attribute is set, or may turn out to be.
func (v values) has(name string) bool {
	value, ok := v[name]
	return ok && !value.IsNull()
}

func (v values) known(name string) bool { return !v.has(name) || v[name].IsFullyKnown() }

// get returns an attribute as encoding/json would decode it, or nil if any of
// it is unknown.
func (v values) get(name string) any {
	if !v.has(name) || !v.known(name) {
		return nil
	}
	return tfvalue.Plain(v[name])
}

func (v values) text(name string) string {
	text, _ := v.get(name).(string)
	return text
}

func (v values) flag(name string) bool { return v.get(name) == true }

func (v values) texts(name string) (texts []string) {
	items, _ := v.get(name).([]any)
	for _, item := range items {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

func (v values) number(name string) int64 {
	written, _ := v.get(name).(json.Number)
	n, _ := written.Int64()
	return n
}

func (v values) allKnown() bool {
	for name := range v {
		if !v.known(name) {
			return false
		}
	}
	return true
}

// same takes nulls for equal, whatever type a dynamic one has.
func (v values) same(name string, other values) bool {
	if !v.has(name) || !other.has(name) {
		return v.has(name) == other.has(name)
	}
	return v[name].Equal(other[name])
}

func (v values) copy(name string, from values) {
	if value, ok := from[name]; ok {
		v[name] = value
	}
}

// set takes what tftypes.NewValue does: nil and tftypes.UnknownValue too.
func (v values) set(name string, value any) {
	if old, ok := v[name]; ok {
		v[name] = tftypes.NewValue(old.Type(), value)
	}
}

// setTexts makes an empty list null.
func (v values) setTexts(name string, texts []string) {
	if len(texts) == 0 {
		v.set(name, nil)
		return
	}
	items := make([]tftypes.Value, len(texts))
	for i, text := range texts {
		items[i] = tftypes.NewValue(tftypes.String, text)
	}
	v.set(name, items)
}
