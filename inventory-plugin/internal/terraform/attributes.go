package terraform

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
)

// Attributes are the values of one resource.
type Attributes struct {
	resource *Resource
	values   map[string]any
	// derived has values by whole path that were worked out from other resources.
	derived map[string]any
}

// Attributes decodes the resource's values.
func (r *Resource) Attributes() (*Attributes, error) {
	a := &Attributes{resource: r}
	decoder := json.NewDecoder(bytes.NewReader(r.attributes))
	decoder.UseNumber()
	if err := decoder.Decode(&a.values); err != nil {
		return nil, errors.New("it has no attributes in the current format; `terraform apply -refresh-only` rewrites it")
	}
	if r.wrapped {
		for name, v := range a.values {
			a.values[name] = unwrap(v)
		}
	}
	return a, nil
}

// unwrap removes the type that raw state stores beside a dynamically typed value.
func unwrap(v any) any {
	pair, _ := v.(map[string]any)
	inner, ok := pair["value"]
	if !ok || len(pair) != 2 {
		return v
	}
	if _, isCollection := pair["type"].([]any); isCollection {
		return inner
	}
	switch pair["type"] {
	case "string", "number", "bool", "dynamic":
		return inner
	}
	return v
}

// Get returns the value at a path such as tags.Name, disk.0.size or network.*.ip, or nil. A * gathers a list.
// The paths resource.address, .type, .name, .module and .slug describe the resource itself.
func (a *Attributes) Get(path string) any {
	if v, ok := a.derived[path]; ok {
		return v
	}
	switch r := a.resource; path {
	case "resource.address":
		return r.Address()
	case "resource.type":
		return r.Type
	case "resource.name":
		return r.Name
	case "resource.module":
		return slug(r.Module)
	case "resource.slug":
		return slug(strings.TrimPrefix(r.Module+".module."+r.Name, ".") + keySuffix(r.Key))
	}
	return convert(descend(a.values, path))
}

// texts returns the scalars at the paths as text, but for those that are null or empty.
func (a *Attributes) texts(paths ...string) (all []string) {
	for _, path := range paths {
		all = append(all, texts(a.Get(path))...)
	}
	return all
}

// text returns the first of texts, or "".
func (a *Attributes) text(paths ...string) string { return cmp.Or(a.texts(paths...)...) }

// length returns how many items an attribute has.
func (a *Attributes) length(name string) int {
	items, _ := a.values[name].([]any)
	return len(items)
}

// inherit makes an attribute of tags hold those of another too, in which the provider adds its default ones.
func (a *Attributes) inherit(own, all string) {
	switch tags := a.values[all].(type) {
	case map[string]any:
		ownTags, _ := a.values[own].(map[string]any)
		maps.Copy(tags, ownTags)
		if len(tags) > 0 && !a.Sensitive(all) {
			a.values[own] = tags
		}
	case []any:
		if len(tags) > 0 && !a.Sensitive(all) {
			a.values[own] = tags
		}
	}
}

// split makes a list of an attribute whose items are divided by semicolons, commas or spaces.
func (a *Attributes) split(name string) {
	text, ok := a.values[name].(string)
	if !ok {
		return
	}
	var items []any
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(";, ", r) }) {
		items = append(items, item)
	}
	a.values[name] = items
}

// Has reports whether the path starts at an attribute that the resource has, even a null one.
func (a *Attributes) Has(path string) bool {
	name, _, _ := strings.Cut(path, ".")
	_, ok := a.values[name]
	_, derived := a.derived[path]
	return ok || derived || a.Get(path) != nil
}

// Names returns the names of the attributes.
func (a *Attributes) Names() []string { return slices.Sorted(maps.Keys(a.values)) }

// Sensitive reports whether Terraform marked any part of the attribute at which the path starts.
func (a *Attributes) Sensitive(path string) bool {
	name, _, _ := strings.Cut(path, ".")
	return a.resource.sensitive[name]
}
