package fields

import "sigs.k8s.io/structured-merge-diff/v6/fieldpath"

// Owners splits the fields that an object's managers own between the caller and everyone else.
type Owners struct {
	Ours, Others *fieldpath.Set
	// Sole makes the caller the only owner of every field, as it is for a write that replaces the object.
	Sole bool
}

func (o Owners) inField(field fieldpath.PathElement) Owners {
	return Owners{o.Ours.WithPrefix(field), o.Others.WithPrefix(field), o.Sole}
}

func (o Owners) inItem(item any) Owners {
	return Owners{o.Ours.WithPrefix(elementFor(item, o.Ours)), o.Others.WithPrefix(elementFor(item, o.Others)), o.Sole}
}

// ownsAnyOf reports whether the set has the field, or something inside it.
func ownsAnyOf(set *fieldpath.Set, field fieldpath.PathElement) bool {
	return set.Members.Has(field) || !set.WithPrefix(field).Empty()
}

// Ignore edits desired so that applying it leaves the fields at path as they
// are in live. Leaving a field out is not enough for that: the server removes
// a field that its only owner no longer sends. So a field is left out when
// another manager keeps it alive, and is otherwise sent with its live value.
//
// The path must end in a key. Parts of desired that live lacks are left as declared.
func Ignore(desired, live map[string]any, path Path, owners Owners) {
	key := path[0].key
	field := fieldpath.FieldNameElement(key)
	liveValue, exists := live[key]
	_, declared := desired[key]

	switch {
	case len(path) > 1 && declared:
		ignoreWithin(desired[key], liveValue, path[1:], owners.inField(field))
	case len(path) > 1:
		child := map[string]any{}
		ignoreWithin(child, liveValue, path[1:], owners.inField(field))
		if len(child) > 0 {
			desired[key] = child
		}
	case !exists, ownsAnyOf(owners.Others, field) && isScalar(liveValue):
		delete(desired, key)
	case declared, owners.Sole, ownsAnyOf(owners.Ours, field):
		desired[key] = liveValue
	}
}

func ignoreWithin(desired, live any, path Path, owners Owners) {
	switch desired := desired.(type) {
	case map[string]any:
		if path[0].kind == byKey {
			liveMap, _ := live.(map[string]any)
			Ignore(desired, liveMap, path, owners)
		}
	case []any:
		liveList, _ := live.([]any)
		for i, item := range desired {
			if liveItem := counterpart(liveList, i, item); liveItem != nil && path[0].selects(i, item) {
				ignoreWithin(item, liveItem, path[1:], owners.inItem(liveItem))
			}
		}
	}
}

func counterpart(live []any, index int, item any) any {
	if byName := indexByName(live); byName != nil && nameOf(item) != "" {
		return byName[nameOf(item)]
	}
	return at(live, index)
}

func isScalar(value any) bool {
	switch value.(type) {
	case map[string]any, []any:
		return false
	}
	return true
}
