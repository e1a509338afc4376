// Package text edits a file as lines, and gives back every other byte as it
// was, whatever the encoding and the line ends.
package text

import (
	"errors"
	"slices"
	"strings"
)

const bom = "\xef\xbb\xbf"

// A Line is its text, and the end that follows it. Only the last can lack one.
type Line struct{ Text, End string }

// A Doc is a file's lines.
type Doc struct {
	Lines []Line
	bom   string
}

// ErrWide refuses encodings in which a line end is not one byte.
var ErrWide = errors.New("the file is UTF-16 or UTF-32, whose lines cannot be edited; convert it to UTF-8, or manage it whole with file")

// Parse splits content at LF and CRLF or, if it has neither, at CR.
func Parse(content []byte) (*Doc, error) {
	rest := string(content)
	if isWide(rest) {
		return nil, ErrWide
	}
	doc := &Doc{}
	if strings.HasPrefix(rest, bom) {
		doc.bom, rest = bom, rest[len(bom):]
	}
	separator := "\n"
	if !strings.Contains(rest, "\n") {
		separator = "\r"
	}
	doc.Lines = make([]Line, 0, strings.Count(rest, separator)+2)
	for whole := range strings.SplitAfterSeq(rest, separator) {
		if whole != "" {
			text := strings.TrimSuffix(strings.TrimSuffix(whole, "\n"), "\r")
			doc.Lines = append(doc.Lines, Line{Text: text, End: whole[len(text):]})
		}
	}
	return doc, nil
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

// Bytes returns the file.
func (d *Doc) Bytes() []byte {
	size := len(d.bom)
	for _, line := range d.Lines {
		size += len(line.Text) + len(line.End)
	}
	content := append(make([]byte, 0, size), d.bom...)
	for _, line := range d.Lines {
		content = append(append(content, line.Text...), line.End...)
	}
	return content
}

// Texts returns the text of the lines from one index up to another.
func (d *Doc) Texts(from, to int) []string {
	texts := make([]string, 0, to-from)
	for _, line := range d.Lines[from:to] {
		texts = append(texts, line.Text)
	}
	return texts
}

// Insert adds lines before index at, with the line end that most lines have.
func (d *Doc) Insert(at int, texts ...string) {
	end := d.usualEnd()
	if at == len(d.Lines) && at > 0 && len(texts) > 0 {
		if last := &d.Lines[at-1]; last.End == "" {
			last.End = end
		} else if last.End == "\r" && end != "\r" {
			last.End = "\r\n"
		}
	}
	lines := make([]Line, len(texts))
	for i, text := range texts {
		lines[i] = Line{Text: text, End: end}
	}
	d.Lines = slices.Insert(d.Lines, at, lines...)
}

// Delete removes the lines at these indexes, which are in order.
func (d *Doc) Delete(indexes ...int) {
	kept := d.Lines[:0]
	for i, line := range d.Lines {
		if len(indexes) > 0 && indexes[0] == i {
			indexes = indexes[1:]
		} else {
			kept = append(kept, line)
		}
	}
	d.Lines = kept
}

func (d *Doc) usualEnd() string {
	var lf, crlf, cr int
	for _, line := range d.Lines {
		switch line.End {
		case "\n":
			lf++
		case "\r\n":
			crlf++
		case "\r":
			cr++
		}
	}
	switch {
	case crlf > lf:
		return "\r\n"
	case cr > 0 && lf == 0:
		return "\r"
	}
	return "\n"
}
