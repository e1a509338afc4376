// Package compatibility holds today's build to two promises: programs written
// against the release keep working, and what it stored still opens. Its tests
// build the release from the history, and run the two side by side.
package compatibility
