package diff

import (
	"slices"

	"github.com/aymanbagabas/go-udiff"
)

// Revert takes the change from before to after out of now, which has other
// changes too. It fails if one of those touches the same lines.
func Revert(before, after, now string) (result string, ok bool) {
	back, later := udiff.Lines(after, before), udiff.Lines(after, now)
	for _, ours := range back {
		collides := func(theirs udiff.Edit) bool {
			// Two insertions at one place could go in either order.
			return theirs != ours && (theirs.Start < ours.End && ours.Start < theirs.End || ours.Start == ours.End && theirs.Start <= ours.Start && ours.Start <= theirs.End)
		}
		if slices.ContainsFunc(later, collides) {
			return "", false
		}
	}
	edits := slices.Concat(back, later)
	udiff.SortEdits(edits)
	result, err := udiff.Apply(after, slices.Compact(edits))
	return result, err == nil
}
