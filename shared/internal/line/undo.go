package line

import (
	"errors"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/text"
)

// A saved original is the lines from the first that an edit touched to the
// last, each after one of these marks.
const (
	markReplaced = "="
	markRemoved  = "-"
	markLeft     = " "
)

// span saves the affected lines, of which one is replaced and the rest go.
func span(doc *text.Doc, affected []int, replaced int) []byte {
	var lines []string
	for i := affected[0]; i <= affected[len(affected)-1]; i++ {
		mark := markLeft
		if i == replaced {
			mark = markReplaced
		} else if _, goes := slices.BinarySearch(affected, i); goes {
			mark = markRemoved
		}
		lines = append(lines, mark+doc.Lines[i].Text)
	}
	return []byte(strings.Join(lines, "\n"))
}

// Undo puts each removed line back beside its old neighbours, so that it stays
// in its own section.
func (e editor) Undo(content, original []byte) ([]byte, error) {
	s, err := e.search(content)
	if err != nil || s.exact == nil {
		return content, err
	}
	at := s.exact[0]
	if original == nil {
		s.doc.Delete(at)
		return s.doc.Bytes(), nil
	}
	saved := strings.Split(string(original), "\n")
	ours := slices.IndexFunc(saved, func(line string) bool { return strings.HasPrefix(line, markReplaced) })
	if ours < 0 || slices.Contains(saved, "") {
		return nil, errors.New("the saved original is damaged")
	}
	s.doc.Lines[at].Text = saved[ours][1:]
	reinsert(s.doc, at, saved[ours+1:], +1)
	slices.Reverse(saved[:ours])
	reinsert(s.doc, at, saved[:ours], -1)
	return s.doc.Bytes(), nil
}

// reinsert walks away from the line at, down or up, along saved lines in that order.
func reinsert(doc *text.Doc, at int, saved []string, direction int) {
	inside := func(i int) bool { return 0 <= i && i < len(doc.Lines) }
	for _, line := range saved {
		if line[:1] == markRemoved {
			at += max(direction, 0)
			doc.Insert(at, line[1:])
			continue
		}
		next := at + direction
		for inside(next) && doc.Lines[next].Text != line[1:] {
			next += direction
		}
		if inside(next) {
			at = next
		} else if inside(at + direction) { // it was changed where it stands
			at += direction
		}
	}
}
