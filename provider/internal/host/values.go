package host

import (
	"encoding/json"
	"maps"
	"math/big"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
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
	return plain(v[name])
}

func (v values) text(name string) string {
	text, _ := v.get(name).(string)
	return text
}

func (v values) flag(name string) bool { return v.get(name) == true }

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

func plain(value tftypes.Value) any {
	var (
		text   string
		flag   bool
		number big.Float
		items  []tftypes.Value
	)
	switch {
	case value.IsNull():
		return nil
	case value.As(&text) == nil:
		return text
	case value.As(&flag) == nil:
		return flag
	case value.As(&number) == nil:
		return json.Number(number.Text('f', -1))
	case value.As(&items) == nil:
		list := make([]any, len(items))
		for i, item := range items {
			list[i] = plain(item)
		}
		return list
	}
	mapping := map[string]any{}
	for name, item := range valuesOf(value) {
		mapping[name] = plain(item)
	}
	return mapping
}
