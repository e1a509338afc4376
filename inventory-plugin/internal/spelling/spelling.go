// Package spelling suggests the name that a mistyped one was meant to be.
package spelling

import (
	"strings"

	"github.com/agext/levenshtein"
)

// Hinter gives the hints for a series of mistyped names. Each costs a pass over the known ones, so it stops after a hundred.
func Hinter(known []string) func(typed string) string {
	left := 100
	return func(typed string) string {
		if left--; left < 0 {
			return ""
		}
		return Hint(typed, known)
	}
}

// Hint returns " (did you mean X?)" for the known name nearest to a mistyped one, or "" if none is near.
func Hint(typed string, known []string) string {
	best, nearest := "", min(3, (len(typed)+1)/2+1, len(typed))
	for _, name := range known {
		if strings.HasPrefix(name, typed+".") { // a host's short name
			best = name
			break
		}
		if name == typed || max(len(name)-len(typed), len(typed)-len(name)) >= nearest {
			continue
		}
		if distance := levenshtein.Distance(strings.ToLower(typed), strings.ToLower(name), nil); distance < nearest {
			best, nearest = name, distance
		}
	}
	if best == "" {
		return ""
	}
	return " (did you mean " + best + "?)"
}
