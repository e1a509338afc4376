package source

import "github.com/ensure-suite/terraform-provider-ensure/shared/internal/glob"

// Excluded reports whether the patterns of `exclude`, read from the root of the
// file system, match an absolute path or a directory above it.
func Excluded(patterns []string, path string) bool { return glob.Covers(patterns, "/", path) }
