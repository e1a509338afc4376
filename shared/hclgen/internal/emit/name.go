package emit

import (
	"strconv"
	"strings"
)

// key leaves only ASCII identifiers bare: HCL's own test passes some that its
// parser then refuses. A bare "for" would open a for expression.
func key(s string) string {
	if s == "for" || s != Label(s) {
		return Quote(s)
	}
	return s
}

// Label turns any text into a name that a block can have.
func Label(text string) string {
	label := strings.Map(func(r rune) rune {
		if startsName(r) || r == '-' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, text)
	if label == "" || !startsName(rune(label[0])) {
		return "_" + label
	}
	return label
}

func startsName(r rune) bool {
	return r == '_' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

// Labels hands out labels that differ from each other. Make one with Labels{}.
type Labels map[string]int

// Next returns the label for text, numbered if it is already taken.
func (taken Labels) Next(text string) string {
	base := Label(text)
	label := base
	for taken[label] > 0 {
		taken[base]++
		label = base + "_" + strconv.Itoa(taken[base])
	}
	taken[label] = 1
	return label
}
