// Package glob matches the patterns of `exclude`.
package glob

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Excludes reports whether a pattern matches name, which is relative to the
// tree's root. A pattern with no slash inside matches at any depth.
func Excludes(patterns []string, name string) bool {
	for _, pattern := range patterns {
		pattern, subject := strings.TrimSuffix(pattern, "/"), name
		if !strings.Contains(pattern, "/") {
			subject = path.Base(name)
		}
		if doublestar.MatchUnvalidated(strings.TrimPrefix(path.Clean(pattern), "/"), subject) {
			return true
		}
	}
	return false
}

// Covers reports whether a path under root is excluded, or lies in a directory
// that is.
func Covers(patterns []string, root, under string) bool {
	for ; under != root; under = path.Dir(under) {
		if Excludes(patterns, strings.TrimPrefix(under[len(root):], "/")) {
			return true
		}
	}
	return false
}
