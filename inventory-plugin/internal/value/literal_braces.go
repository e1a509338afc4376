package value

import (
	"cmp"
	"math"
	"slices"
	"strconv"
)

// braces reads a mapping or a set after its opening brace.
func (p *literalParser) braces() (any, error) {
	entries := &Map{}
	index := map[any]int{}
	isMap := true
	for !p.take('}') {
		key, err := p.value()
		if err != nil {
			return nil, err
		}
		if len(index) == 0 {
			isMap = p.peek() == ':'
		}
		var item any
		if isMap {
			if !p.take(':') {
				return nil, errNoLiteral
			}
			item, err = p.value()
			if err != nil {
				return nil, err
			}
		}
		identity := p.identity(key)
		if i, ok := index[identity]; ok {
			entries.Entries[i].Value = item
		} else {
			index[identity] = len(entries.Entries)
			entries.Add(key, item)
		}
		if !p.take(',') && p.peek() != '}' {
			return nil, errNoLiteral
		}
	}
	if isMap {
		return entries, nil
	}
	return members(entries), nil
}

// identity gives keys that Python counts as equal, such as 1, 1.0 and True, one value.
func (p *literalParser) identity(key any) any {
	switch key := key.(type) {
	case *List, *Map:
		p.unhashable = true
	case bool:
		if key {
			return Int("1")
		}
		return Int("0")
	case float64:
		if key == math.Trunc(key) {
			return Int(strconv.FormatFloat(key, 'f', 0, 64))
		}
	}
	return key
}

// members returns a set as a list. Python's order is by hash, which for small integers is ascending and
// for strings changes from run to run; here integers ascend, and all else stays as written.
func members(set *Map) *List {
	list := make(List, len(set.Entries))
	integers := true
	for i, e := range set.Entries {
		list[i] = e.Key
		_, isInt := e.Key.(Int)
		integers = integers && isInt
	}
	if integers {
		slices.SortStableFunc(list, func(a, b any) int { return cmp.Compare(asFloat(a), asFloat(b)) })
	}
	return &list
}
