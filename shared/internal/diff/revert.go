package diff

import (
	"slices"
	"strings"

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
	edits = slices.Compact(edits)
	// What was the last line may have had no line end, and now be followed by others.
	for i := 1; i < len(edits); i++ {
		if above := &edits[i-1]; above.New != "" && !strings.HasSuffix(above.New, "\n") {
			above.New += lineEnd(after)
		}
	}
	result, err := udiff.Apply(after, edits)
	return result, err == nil
}

// lineEnd returns that of a text's last line.
func lineEnd(text string) string {
	if strings.HasSuffix(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}
