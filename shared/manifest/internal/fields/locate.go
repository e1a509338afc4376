package fields

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"
)

// Format writes a path of managedFields as Diff does.
func Format(path fieldpath.Path) string {
	text := ""
	for _, element := range path {
		if element.FieldName != nil {
			text = joinKey(text, *element.FieldName)
		} else {
			text += strings.ReplaceAll(element.String(), `"`, "")
		}
	}
	return text
}

// Follow goes down a path as far as the object has it. It returns the number of
// steps taken and, if that is all of them, the value.
func Follow(object map[string]any, path fieldpath.Path) (found any, steps int) {
	found = object
	for i, element := range path {
		exists := false
		switch parent := found.(type) {
		case map[string]any:
			if element.FieldName != nil {
				found, exists = parent[*element.FieldName]
			}
		case []any:
			if index := indexOf(parent, element); index >= 0 {
				found, exists = parent[index], true
			}
		}
		if !exists {
			return nil, i
		}
	}
	return found, len(path)
}

// Has reports whether the object has a field or item at the path.
func Has(object map[string]any, path fieldpath.Path) bool {
	_, steps := Follow(object, path)
	return steps == len(path)
}

// With returns a copy of a declaration, with some of the leftovers that were found beside it.
func With(declared map[string]any, leftovers []Leftover) map[string]any {
	object := runtime.DeepCopyJSON(declared)
	for _, leftover := range leftovers {
		insert(object, leftover.Path, leftover)
	}
	return object
}

func insert(parent any, path fieldpath.Path, leftover Leftover) any {
	if len(path) == 0 {
		return runtime.DeepCopyJSONValue(leftover.Value)
	}
	if name := path[0].FieldName; name != nil {
		entries, isMap := parent.(map[string]any)
		if !isMap {
			entries = map[string]any{}
		}
		entries[*name] = insert(entries[*name], path[1:], leftover)
		return entries
	}
	items, _ := parent.([]any)
	if len(path) == 1 {
		return slices.Insert(items, min(leftover.index, len(items)), insert(nil, nil, leftover))
	}
	index := indexOf(items, path[0]) // Leftovers looks only into items that are declared.
	items[index] = insert(items[index], path[1:], leftover)
	return items
}

// Without returns what can be declared of a live object, less some of its leftovers.
// A mapping or list that held nothing else goes too, unless it was declared.
func Without(live map[string]any, leftovers []Leftover, wasDeclared func(fieldpath.Path) bool) map[string]any {
	object := runtime.DeepCopyJSON(declarable(live))
	for _, leftover := range leftovers {
		for path := leftover.Path; len(path) > 0; path = path[:len(path)-1] {
			remove(object, path)
			parent, _ := Follow(object, path[:len(path)-1])
			if parent == nil || !isEmpty(parent) || wasDeclared(path[:len(path)-1]) {
				break
			}
		}
	}
	return object
}

func remove(object map[string]any, path fieldpath.Path) {
	last := path[len(path)-1]
	switch parent, _ := Follow(object, path[:len(path)-1]); parent := parent.(type) {
	case map[string]any:
		delete(parent, *last.FieldName)
	case []any:
		rest := slices.DeleteFunc(parent, func(item any) bool { return identifies(last, item) })
		insert(object, path[:len(path)-1], Leftover{Value: rest})
	}
}

func indexOf(items []any, element fieldpath.PathElement) int {
	return slices.IndexFunc(items, func(item any) bool { return identifies(element, item) })
}

// identifies takes a key that a declared item leaves out to have its default.
// Only that of protocol is known, so any other matches.
func identifies(element fieldpath.PathElement, item any) bool {
	if element.Key == nil {
		return element.Value != nil && value.Equals(*element.Value, value.NewValueInterface(item))
	}
	entry, _ := item.(map[string]any)
	for _, key := range *element.Key {
		given := entry[key.Name]
		if given == nil && key.Name == "protocol" {
			given = "TCP"
		}
		if given != nil && !value.Equals(key.Value, value.NewValueInterface(given)) {
			return false
		}
	}
	return entry != nil
}

// elementFor identifies an item in the way that the managers identify the items of its list.
func elementFor(item any, known *fieldpath.Set) fieldpath.PathElement {
	var names []string
	collect := func(sibling fieldpath.PathElement) {
		if sibling.Key != nil {
			for _, key := range *sibling.Key {
				names = append(names, key.Name)
			}
		}
	}
	known.Members.Iterate(collect)
	known.Children.Iterate(collect)
	if len(names) == 0 {
		return fieldpath.ValueElement(value.NewValueInterface(item))
	}
	slices.Sort(names)
	entry, _ := item.(map[string]any)
	var keys value.FieldList
	for _, name := range slices.Compact(names) {
		if entry[name] != nil {
			keys = append(keys, value.Field{Name: name, Value: value.NewValueInterface(entry[name])})
		}
	}
	return fieldpath.PathElement{Key: &keys}
}
