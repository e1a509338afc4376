// Package claim judges whether a recorded claim holds. Drift and the planner
// both ask it, and it asks the code that would apply the claim, so the three
// cannot disagree.
package claim

import (
	"cmp"
	"fmt"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// TypeOf returns the type that a claim needs at its path, or Missing if any will do.
func TypeOf(c state.Claim) fsys.Type {
	switch c.Kind {
	case "dir":
		return fsys.Dir
	case "link":
		return fsys.Link
	case "tree":
		return fsys.Type(cmp.Or(c.Options["type"], state.TypeFile))
	case "mode":
		return fsys.Missing
	}
	return fsys.File
}

// IsWhole reports whether a claim says all that its path holds.
func IsWhole(c state.Claim) bool {
	return c.Kind == "file" || c.Kind == "dir" || c.Kind == "link" || c.Kind == "tree"
}

// IsPart reports whether a claim owns a part of a file.
func IsPart(c state.Claim) bool { return !IsWhole(c) && c.Kind != "mode" }

// SameSubject reports whether two claims on a path are about the same thing,
// whatever value they want for it.
func SameSubject(a, b state.Claim) bool {
	return a.Kind == b.Kind && a.Scope == b.Scope && digest.SameName(a.Key, b.Key)
}

// Rivals reports whether two claims on a path want different values for one thing.
func Rivals(a, b state.Claim) bool {
	if IsWhole(a) && IsWhole(b) {
		return a.Digest != b.Digest || TypeOf(a) != TypeOf(b)
	}
	return a.Digest != b.Digest && SameSubject(a, b)
}

// Describe names a claim within its path.
func Describe(c state.Claim) string {
	if c.Key == "" {
		return c.Kind
	}
	return fmt.Sprintf("%s %q", c.Kind, c.Key)
}
