// Package text edits a file as lines, and gives back every other byte as it
// was, whatever the encoding and the line ends.
package text

import (
	"errors"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
)

// BOM is UTF-8's byte order mark. It belongs to a file, and to none of its lines.
const BOM = "\xef\xbb\xbf"

// A Line never changes its text: an edit puts another Line in its place.
type Line struct {
	Text string
	// Index is the line's place in its Doc, or -1 once it has gone.
	Index int
	// end is missing only from the last line.
	end string
	// below is the scope of whatever follows the line.
	below *Scope
}

// A Doc is a file's lines. Only its methods may change them.
type Doc struct {
	Lines []*Line
	file  *part.File
	bom   string
	// usualEnd is the line end that most lines had, and that new lines get.
	usualEnd string
	// added holds each line that the file has had, so that an index catches up
	// by reading on from where it stopped.
	added []*Line
	// content is the file as it was read, and starts the offset of each of its lines.
	content string
	starts  []int32
	indexes map[string]*index
	greps   map[grepKey]*grep
	outline *outline
}

// ErrWide refuses encodings in which a line end is not one byte.
var ErrWide = errors.New("the file is UTF-16 or UTF-32, whose lines cannot be edited; convert it to UTF-8, or manage it whole with file")

const format = "lines"

// Of returns a file's lines, split at LF and CRLF or, if it has neither, at CR.
func Of(f *part.File) (*Doc, error) {
	return part.Read(f, format, func(content []byte) (*Doc, error) { return parse(f, string(content)) })
}

func parse(f *part.File, content string) (*Doc, error) {
	if isWide(content) {
		return nil, ErrWide
	}
	d := &Doc{file: f, usualEnd: "\n", indexes: map[string]*index{}, greps: map[grepKey]*grep{}}
	if strings.HasPrefix(content, BOM) {
		d.bom, content = BOM, content[len(BOM):]
	}
	separator := "\n"
	switch lf := strings.Count(content, "\n"); {
	case lf == 0 && strings.Contains(content, "\r"):
		separator, d.usualEnd = "\r", "\r"
	case 2*strings.Count(content, "\r\n") > lf:
		d.usualEnd = "\r\n"
	}
	lines := make([]Line, 0, strings.Count(content, separator)+1)
	d.Lines = make([]*Line, 0, cap(lines))
	d.content, d.starts = content, make([]int32, 0, cap(lines))
	start := 0
	for whole := range strings.SplitAfterSeq(content, separator) {
		if whole != "" {
			text := strings.TrimSuffix(strings.TrimSuffix(whole, "\n"), "\r")
			lines = append(lines, Line{Text: text, Index: len(lines), end: whole[len(text):]})
			d.Lines, d.starts = append(d.Lines, &lines[len(lines)-1]), append(d.starts, int32(start))
			start += len(whole)
		}
	}
	d.added = slices.Clone(d.Lines)
	return d, nil
}

func isWide(content string) bool {
	for _, mark := range []string{"\xff\xfe", "\xfe\xff", "\x00\x00\xfe\xff"} {
		if strings.HasPrefix(content, mark) {
			return true
		}
	}
	// With no mark, ASCII in UTF-16 still shows as a NUL in every other byte.
	const sample = 8
	for i := range min(sample, len(content)) {
		if (content[i] == 0) != (i%2 == 0 == (content[0] == 0)) {
			return false
		}
	}
	return len(content) >= sample
}

// Bytes implements part.Document.
func (d *Doc) Bytes() ([]byte, error) {
	size := len(d.bom)
	for _, line := range d.Lines {
		size += len(line.Text) + len(line.end)
	}
	content := append(make([]byte, 0, size), d.bom...)
	for _, line := range d.Lines {
		content = append(append(content, line.Text...), line.end...)
	}
	return content, nil
}

// Texts returns the text of each line.
func Texts(lines []*Line) (texts []string) {
	for _, line := range lines {
		texts = append(texts, line.Text)
	}
	return texts
}

// InOrder sorts lines as they stand in the file, and drops repeats and those
// that have gone.
func InOrder(lines []*Line) []*Line {
	lines = slices.DeleteFunc(lines, func(line *Line) bool { return line.Index < 0 })
	slices.SortFunc(lines, func(a, b *Line) int { return a.Index - b.Index })
	return slices.Compact(lines)
}

// Insert adds lines before index at.
func (d *Doc) Insert(at int, texts ...string) {
	if len(texts) == 0 {
		return
	}
	if at == len(d.Lines) && at > 0 {
		if last := d.Lines[at-1]; last.end == "" {
			last.end = d.usualEnd
		} else if last.end == "\r" && d.usualEnd != "\r" {
			last.end = "\r\n"
		}
	}
	lines := make([]*Line, len(texts))
	for i, text := range texts {
		lines[i] = &Line{Text: text, end: d.usualEnd}
	}
	d.splice(at, at, lines...)
}

// Replace gives a line other text.
func (d *Doc) Replace(old *Line, text string) {
	d.splice(old.Index, old.Index+1, &Line{Text: text, end: old.end})
}

// Delete removes lines.
func (d *Doc) Delete(lines ...*Line) {
	lines = InOrder(slices.Clone(lines))
	if len(lines) == 0 {
		return
	}
	from, to := lines[0].Index, lines[len(lines)-1].Index+1
	d.forgetOutlineIfAny(lines)
	for _, line := range lines {
		line.Index = -1
	}
	kept := slices.DeleteFunc(d.Lines[from:to], func(line *Line) bool { return line.Index < 0 })
	d.Lines = slices.Delete(d.Lines, from+len(kept), to)
	d.renumber(from, len(d.Lines))
}

// splice puts new lines in the place of those from one index up to another.
func (d *Doc) splice(from, to int, lines ...*Line) {
	d.outlineSplice(from, to, lines)
	for _, old := range d.Lines[from:to] {
		old.Index = -1
	}
	d.Lines, d.added = slices.Replace(d.Lines, from, to, lines...), append(d.added, lines...)
	if len(lines) != to-from {
		to = len(d.Lines)
	}
	d.renumber(from, to)
}

func (d *Doc) renumber(from, to int) {
	for i := from; i < to; i++ {
		d.Lines[i].Index = i
	}
	d.file.Edited(format)
}
