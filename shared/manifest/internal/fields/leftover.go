package fields

import (
	"maps"
	"reflect"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// A Leftover is a value, or a whole list item, that a live object has and its declaration lacks.
type Leftover struct {
	Path  fieldpath.Path
	Value any
	// Nulled means that the declaration has null in place of a field that holds this one.
	Nulled bool
	// index is an item's place in its list.
	index int
}

// Name returns the key of the field, or "" for a list item.
func (l Leftover) Name() string {
	if name := l.Path[len(l.Path)-1].FieldName; name != nil {
		return *name
	}
	return ""
}

// Leftovers lists what live has beyond declared. known holds the fields of all of
// live's managers, which tell the keys of each list and what is one indivisible value.
func Leftovers(live, declared map[string]any, known *fieldpath.Set) []Leftover {
	var w walker
	w.walkMap(nil, declarable(live), declared, known, false)
	return w.leftovers
}

// Unmet lists the declared fields that live lacks or has another value for, without
// asking a server. A field in applied counts as met, whatever form the server gave its value.
func Unmet(live, declared map[string]any, known, applied *fieldpath.Set) []Change {
	w := walker{applied: applied}
	w.walkMap(nil, declarable(live), declared, known, false)
	return w.unmet
}

// A walker goes through a live object and its declaration side by side.
type walker struct {
	applied   *fieldpath.Set
	leftovers []Leftover
	unmet     []Change
}

func (w *walker) walkMap(path fieldpath.Path, live, declared map[string]any, known *fieldpath.Set, nulled bool) {
	// Labels, annotations and finalizers are shared with others, in a Pod template too.
	inMetadata := len(path) > 0 && path[len(path)-1].Equals(fieldpath.FieldNameElement("metadata"))
	for _, key := range slices.Sorted(maps.Keys(live)) {
		element := fieldpath.FieldNameElement(key)
		child, below := append(slices.Clone(path), element), known.WithPrefix(element)
		wanted, isDeclared := declared[key]
		// A template that has no labels or data to give leaves null, and does not mean those of others.
		childNulled := nulled || isDeclared && wanted == nil && len(path) > 0 && !inMetadata && key != "metadata"
		indivisible := known.Members.Has(element) && below.Empty() && !inMetadata

		liveMap, _ := live[key].(map[string]any)
		liveList, _ := live[key].([]any)
		switch {
		case len(liveMap) > 0 && !indivisible:
			wantedMap, _ := wanted.(map[string]any)
			w.walkMap(child, liveMap, wantedMap, below, childNulled)
		case len(liveList) > 0 && (!below.Empty() || inMetadata && key == "finalizers"):
			wantedList, _ := wanted.([]any)
			w.walkList(child, liveList, wantedList, below, childNulled)
		case isDeclared:
			w.compare(child, live[key], wanted)
		default:
			w.leftovers = append(w.leftovers, Leftover{Path: child, Value: live[key], Nulled: nulled})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(declared)) {
		if _, exists := live[key]; !exists {
			w.compare(append(slices.Clone(path), fieldpath.FieldNameElement(key)), nil, declared[key])
		}
	}
}

func (w *walker) walkList(path fieldpath.Path, live, declared []any, known *fieldpath.Set, nulled bool) {
	var elements []fieldpath.PathElement
	for i, item := range live {
		element := elementFor(item, known)
		repeated := slices.ContainsFunc(elements, element.Equals)
		elements = append(elements, element)
		child := append(slices.Clone(path), element)
		entry, isMap := item.(map[string]any)
		switch wanted := indexOf(declared, element); {
		case wanted < 0:
			w.leftovers = append(w.leftovers, Leftover{Path: child, Value: item, Nulled: nulled, index: i})
		case isMap && !repeated && !known.WithPrefix(element).Empty():
			wantedEntry, _ := declared[wanted].(map[string]any)
			w.walkMap(child, entry, wantedEntry, known.WithPrefix(element), false)
		}
	}
	for _, item := range declared {
		if !slices.ContainsFunc(elements, func(element fieldpath.PathElement) bool { return identifies(element, item) }) {
			w.compare(append(slices.Clone(path), elementFor(item, known)), nil, item)
		}
	}
}

func (w *walker) compare(path fieldpath.Path, live, declared any) {
	if w.applied == nil || w.applied.Has(path) || declared == nil || live == nil && isEmpty(declared) {
		return
	}
	w.unmet = diffValues(w.unmet, Format(path), live, declared)
}

// isEmpty reports whether a server would leave the value out of what it stores.
func isEmpty(value any) bool {
	v := reflect.ValueOf(value)
	return v.IsZero() || !isScalar(value) && v.Len() == 0
}
