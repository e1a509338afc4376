package model

import (
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// Hinter gives the hints for a series of mistyped names. Each costs a pass over the known ones, so it stops after a hundred.
func Hinter(known []string) func(typed string) string {
	left := 100
	return func(typed string) string {
		left--
		if left < 0 {
			return ""
		}
		return Hint(typed, known)
	}
}

// Hint returns " (did you mean X?)" for the known name nearest to a mistyped one, or "" if none is near.
func Hint(typed string, known []string) string {
	best := option.Suggest(typed, known)
	if i := slices.IndexFunc(known, func(name string) bool { return strings.HasPrefix(name, typed+".") }); i >= 0 {
		best = known[i] // typed is a host's short name
	}
	if best == "" {
		return ""
	}
	return " (did you mean " + best + "?)"
}
