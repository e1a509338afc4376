package fields

import (
	"encoding/json"
	"fmt"
	"strings"
)

// An Owner is one entry of an object's managedFields, in the FieldsV1 format.
// Nil owns nothing.
type Owner map[string]any

// Owners splits an object's field managers into the caller and everyone else.
type Owners struct {
	Ours, Others []Owner
	// Sole makes the caller the only owner of every field, as it is for a write that replaces the object.
	Sole bool
}

// Ignore edits desired so that applying it leaves the fields at path as they
// are in live. Leaving a field out is not enough for that: the server removes
// a field that its only owner no longer sends. So a field is left out when
// another manager keeps it alive, and is otherwise sent with its live value.
//
// The path must end in a key. Parts of desired that live lacks are left as declared.
func Ignore(desired, live map[string]any, path Path, owners Owners) {
	key := path[0].key
	owners = owners.field(key)
	liveValue, exists := live[key]
	_, declared := desired[key]

	switch {
	case len(path) > 1 && declared:
		ignoreWithin(desired[key], liveValue, path[1:], owners)
	case len(path) > 1:
		child := map[string]any{}
		if ignoreWithin(child, liveValue, path[1:], owners); len(child) > 0 {
			desired[key] = child
		}
	case !exists, len(owners.Others) > 0 && isScalar(liveValue):
		delete(desired, key)
	case declared, owners.Sole, len(owners.Ours) > 0:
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
				ignoreWithin(item, liveItem, path[1:], owners.item(liveItem))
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

func (o Owners) field(key string) Owners {
	return o.descend(func(member string) bool { return member == "f:"+key })
}

func (o Owners) item(item any) Owners {
	entry, _ := item.(map[string]any)
	return o.descend(func(member string) bool {
		encoded, keyed := strings.CutPrefix(member, "k:")
		var keys map[string]json.RawMessage
		if !keyed || json.Unmarshal([]byte(encoded), &keys) != nil {
			return false
		}
		for key, value := range keys {
			if strings.Trim(string(value), `"`) != fmt.Sprint(entry[key]) {
				return false
			}
		}
		return true
	})
}

func (o Owners) descend(matches func(member string) bool) Owners {
	children := func(owners []Owner) (found []Owner) {
		for _, owner := range owners {
			for member, child := range owner {
				if child, ok := child.(map[string]any); ok && matches(member) {
					found = append(found, child)
				}
			}
		}
		return found
	}
	return Owners{children(o.Ours), children(o.Others), o.Sole}
}
