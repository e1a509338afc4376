package fields

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// A Change is one field that differs. A nil side means that the field is absent.
type Change struct {
	Path          string
	Before, After any
}

// Diff lists the fields in which two objects differ, in a stable order. It
// leaves out status and the metadata that the server maintains.
func Diff(before, after map[string]any) []Change {
	return diffMaps(nil, "", declarable(before), declarable(after))
}

// StripServerSet removes status and the metadata that the server maintains.
func StripServerSet(object map[string]any) {
	delete(object, "status")
	metadata, _ := object["metadata"].(map[string]any)
	for _, key := range []string{
		"creationTimestamp", "deletionGracePeriodSeconds", "deletionTimestamp", "generation",
		"managedFields", "resourceVersion", "selfLink", "uid",
	} {
		delete(metadata, key)
	}
}

func declarable(object map[string]any) map[string]any {
	object = maps.Clone(object)
	if metadata, ok := object["metadata"].(map[string]any); ok {
		object["metadata"] = maps.Clone(metadata)
	}
	StripServerSet(object)
	return object
}

func diffValues(changes []Change, path string, before, after any) []Change {
	if reflect.DeepEqual(before, after) {
		return changes
	}
	found := len(changes)
	beforeMap, wasMap := before.(map[string]any)
	afterMap, isMap := after.(map[string]any)
	beforeList, wasList := before.([]any)
	afterList, isList := after.([]any)
	switch {
	case (wasMap || before == nil) && (isMap || after == nil):
		changes = diffMaps(changes, path, beforeMap, afterMap)
	case wasList && isList:
		changes = diffLists(changes, path, beforeList, afterList)
	}
	if len(changes) == found { // A scalar, an empty map, or a list in another order.
		changes = append(changes, Change{path, before, after})
	}
	return changes
}

func diffMaps(changes []Change, path string, before, after map[string]any) []Change {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		changes = diffValues(changes, joinKey(path, key), before[key], after[key])
	}
	return changes
}

func diffLists(changes []Change, path string, before, after []any) []Change {
	beforeByName, afterByName := indexByName(before), indexByName(after)
	if beforeByName != nil && afterByName != nil {
		for _, item := range after {
			changes = diffItems(changes, path+"[name="+nameOf(item)+"]", beforeByName[nameOf(item)], item)
		}
		for _, item := range before {
			if afterByName[nameOf(item)] == nil {
				changes = diffItems(changes, path+"[name="+nameOf(item)+"]", item, nil)
			}
		}
		return changes
	}
	for i := range max(len(before), len(after)) {
		changes = diffItems(changes, fmt.Sprintf("%s[%d]", path, i), at(before, i), at(after, i))
	}
	return changes
}

// diffItems reports an item that comes or goes as one change, not field by field.
func diffItems(changes []Change, path string, before, after any) []Change {
	if (before == nil) != (after == nil) {
		return append(changes, Change{path, before, after})
	}
	return diffValues(changes, path, before, after)
}

// indexByName returns nil unless each item has a name of its own that a path can hold.
func indexByName(list []any) map[string]any {
	byName := make(map[string]any, len(list))
	for _, item := range list {
		name := nameOf(item)
		if name == "" || byName[name] != nil || strings.Contains(name, "]") {
			return nil
		}
		byName[name] = item
	}
	return byName
}

func at(list []any, index int) any {
	if index < len(list) {
		return list[index]
	}
	return nil
}
