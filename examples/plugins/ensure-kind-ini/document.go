package main

import (
	"errors"
	"slices"
	"strings"
)

const bom = "\xef\xbb\xbf"

// A line is its text and the end that follows it. Only the last can lack one.
type line struct{ text, end string }

// A document gives back every byte that was not edited, whatever the encoding.
type document struct {
	bom   string
	lines []line
}

func parseDocument(content []byte) (*document, error) {
	text := string(content)
	if strings.Contains(text, "\x00") {
		return nil, errors.New("the file holds NUL bytes, so it is UTF-16 or not text; convert it to UTF-8")
	}
	d := &document{}
	if strings.HasPrefix(text, bom) {
		d.bom, text = bom, text[len(bom):]
	}
	end := "\n"
	if !strings.Contains(text, end) {
		end = "\r"
	}
	d.lines = make([]line, 0, strings.Count(text, end)+1)
	for whole := range strings.SplitAfterSeq(text, end) {
		if whole != "" {
			text := strings.TrimRight(whole, "\r\n")
			d.lines = append(d.lines, line{text, whole[len(text):]})
		}
	}
	return d, nil
}

func (d *document) bytes() []byte {
	content := []byte(d.bom)
	for _, l := range d.lines {
		content = append(append(content, l.text...), l.end...)
	}
	return content
}

// insert adds a line before index at, with the line end of its neighbour. A
// file with no final line end stays that way.
func (d *document) insert(at int, text string) {
	added := line{text, "\n"}
	for _, l := range slices.Backward(d.lines[:min(max(at, 1), len(d.lines))]) {
		if l.end != "" {
			added.end = l.end
			break
		}
	}
	if at > 0 && d.lines[at-1].end == "" {
		d.lines[at-1].end, added.end = added.end, ""
	}
	d.lines = slices.Insert(d.lines, at, added)
}

// delete undoes insert.
func (d *document) delete(at int) {
	if at > 0 && d.lines[at].end == "" {
		d.lines[at-1].end = ""
	}
	d.lines = slices.Delete(d.lines, at, at+1)
}

func (d *document) isBlank(at int) bool {
	return at >= 0 && at < len(d.lines) && trim(d.lines[at].text) == ""
}
