package structured

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// An Error is a fault at a line of a document. It quotes no value.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// A source is a document's text without its byte order mark. Unless it is
// empty, it ends in a line end.
type source struct {
	text string
	eol  string
	// unended is set when the file lacks that last line end.
	unended bool
}

func newSource(text string) source {
	s := source{text: text, eol: "\n"}
	if first := strings.IndexByte(text, '\n'); first > 0 && text[first-1] == '\r' {
		s.eol = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		s.text, s.unended = text+s.eol, true
	}
	return s
}

// stored returns the text as the file has it.
func (s source) stored() string {
	if s.unended && strings.HasSuffix(s.text, s.eol) {
		return strings.TrimSuffix(s.text, s.eol)
	}
	return s.text
}

type span struct{ start, end int }

func (s source) at(where span) string { return s.text[where.start:where.end] }

func (s source) line(offset int) int {
	return 1 + strings.Count(s.text[:max(0, min(offset, len(s.text)-1))], "\n")
}

func (s source) errorf(offset int, format string, args ...any) error {
	return &Error{s.line(offset), fmt.Sprintf(format, args...)}
}

func (s source) repeated(first, second *node) error {
	return s.errorf(second.key.start, "the key %q is repeated; it is already set on line %d", second.name, s.line(first.key.start))
}

func (s source) lineStart(offset int) int { return strings.LastIndexByte(s.text[:offset], '\n') + 1 }

// nextLine returns the start of the line after the one that holds offset.
func (s source) nextLine(offset int) int {
	return offset + strings.IndexByte(s.text[offset:], '\n') + 1
}

// lineEnd returns where the line end after offset starts.
func (s source) lineEnd(offset int) int {
	return offset + len(strings.TrimSuffix(strings.TrimSuffix(s.text[offset:s.nextLine(offset)], "\n"), "\r"))
}

func (s source) restOfLine(offset int) string { return s.text[offset:s.lineEnd(offset)] }

// skip returns the first offset from here on whose byte is not in set.
func (s source) skip(offset int, set string) int {
	return len(s.text) - len(strings.TrimLeft(s.text[offset:], set))
}

const (
	blanks     = " \t"
	whitespace = " \t\r\n"
)

// indent returns the indentation of the line that holds offset.
func (s source) indent(offset int) string {
	start := s.lineStart(offset)
	return s.text[start:s.skip(start, blanks)]
}

func (s source) startsLine(offset int) bool {
	before := strings.TrimRight(s.text[:offset], blanks)
	return before == "" || before[len(before)-1] == '\n'
}

// followsBlankLine takes the start of a line.
func (s source) followsBlankLine(offset int) bool {
	return offset > 0 && isBlank(s.text[s.lineStart(offset-1):offset])
}

func isBlank(text string) bool { return strings.TrimLeft(text, whitespace) == "" }

// A splice puts text in the place of a span.
type splice struct {
	span
	text string
	// order sorts insertions at one place: sections follow the keys there.
	order int
	// verbatim is set for text that has its line ends already.
	verbatim bool
}

func insertion(offset int, text string) splice { return splice{span: span{offset, offset}, text: text} }

func deletion(start, end int) splice { return splice{span: span{start, end}} }

func (s source) apply(splices []splice) source {
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end, a.order-b.order) })
	var out strings.Builder
	out.Grow(len(s.text))
	done := 0
	for _, e := range splices {
		out.WriteString(s.text[done:max(done, e.start)])
		if !e.verbatim && s.eol != "\n" {
			e.text = strings.ReplaceAll(strings.ReplaceAll(e.text, s.eol, "\n"), "\n", s.eol)
		}
		out.WriteString(e.text)
		done = max(done, e.end)
	}
	out.WriteString(s.text[done:])
	s.text = out.String()
	return s
}
