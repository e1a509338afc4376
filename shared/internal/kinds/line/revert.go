package line

import (
	"errors"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/text"
)

// A saved original is the lines from the first that an edit concerned to the
// last, each after one of these marks.
const (
	markReplaced = "="
	markRemoved  = "-"
	markLeft     = " "
)

// save records the concerned lines, of which some go and the rest become ours.
func save(doc *text.Doc, concerned, going []*text.Line) []byte {
	var lines []string
	for _, line := range doc.Lines[concerned[0].Index : concerned[len(concerned)-1].Index+1] {
		mark := markLeft
		if stands(line, going) {
			mark = markRemoved
		} else if stands(line, concerned) {
			mark = markReplaced
		}
		lines = append(lines, mark+line.Text)
	}
	return []byte(strings.Join(lines, "\n"))
}

// Revert puts each removed line back beside its old neighbours, so that it stays
// in its own section.
func (e editor) Revert(f *part.File, original []byte, made string) error {
	s, err := e.search(f)
	if err != nil {
		return err
	}
	ours := s.exact
	if ours == nil { // as when it was put in a Match block
		ours = s.doc.FindText(e.text)
	}
	switch {
	case len(ours) == 0:
		return nil
	case original == nil:
		s.doc.Delete(ours[len(ours)-1])
		s.doc.RemoveHeader(made)
		return nil
	}
	saved := strings.Split(string(original), "\n")
	first := slices.IndexFunc(saved, func(line string) bool { return strings.HasPrefix(line, markReplaced) })
	if first < 0 || slices.Contains(saved, "") {
		return errors.New("the saved original is damaged")
	}
	at := ours[0].Index
	s.doc.Replace(ours[0], saved[first][1:])
	e.putBack(s.doc, at, saved[first+1:], +1)
	slices.Reverse(saved[:first])
	e.putBack(s.doc, at, saved[:first], -1)
	return nil
}

// putBack walks away from the line at, down or up, along saved lines in that order.
func (e editor) putBack(doc *text.Doc, at int, saved []string, direction int) {
	inside := func(i int) bool { return 0 <= i && i < len(doc.Lines) }
	for _, line := range saved {
		mark, old := line[:1], line[1:]
		if mark == markRemoved {
			at += max(direction, 0)
			doc.Insert(at, old)
			continue
		}
		expected := old
		if mark == markReplaced {
			expected = e.text
		}
		next := at + direction
		for inside(next) && doc.Lines[next].Text != expected {
			next += direction
		}
		switch {
		case inside(next):
			at = next
			doc.Replace(doc.Lines[at], old)
		case inside(at + direction): // it was changed where it stands
			at += direction
		}
	}
}
