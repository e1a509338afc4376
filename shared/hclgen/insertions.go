package hclgen

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// insertions adds text to a file, in the file's own line endings. hclwrite is
// no use for this, since it lays out the whole file anew.
type insertions struct {
	text     []byte
	splices  []splice
	appended []string
}

// splice puts text in place of the bytes from start to end, which are at most white space.
type splice struct {
	start, end int
	text       string
}

// extendBlock adds lines at the end of a block's body, which runs from brace to
// brace. A blank line before them keeps the user's alignment as it is.
func (e *insertions) extendBlock(body hcl.Range, lines string) {
	open, closing := body.Start.Byte+1, body.End.Byte-1
	content := bytes.TrimRight(e.text[:closing], " \t")
	if bytes.HasSuffix(content, []byte("\n")) {
		if !endsInBlankLine(content) {
			lines = "\n" + lines
		}
		e.splices = append(e.splices, splice{len(content), len(content), lines})
		return
	}
	// A block on one line can hold only one argument, so it is opened up.
	if first := len(e.text) - len(bytes.TrimLeft(e.text[open:], " \t")); first < closing && !bytes.ContainsAny(e.text[first:first+1], "\r\n") {
		e.splices = append(e.splices, splice{open, first, "\n  "})
	}
	e.splices = append(e.splices, splice{len(content), closing, "\n\n" + lines})
}

func (e *insertions) appendBlock(block string) {
	e.appended = append(e.appended, block)
}

func (e *insertions) apply() []byte {
	splices := slices.Clone(e.splices)
	if len(e.appended) > 0 {
		gap := "\n\n"
		if endsInBlankLine(e.text) {
			gap = ""
		} else if bytes.HasSuffix(e.text, []byte("\n")) {
			gap = "\n"
		}
		splices = append(splices, splice{len(e.text), len(e.text), gap + strings.Join(e.appended, "\n")})
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Compare(a.start, b.start) })

	newline := "\n"
	if 2*bytes.Count(e.text, []byte("\r\n")) > bytes.Count(e.text, []byte("\n")) {
		newline = "\r\n"
	}
	var out []byte
	done := 0
	for _, s := range splices {
		out = append(out, e.text[done:s.start]...)
		out = append(out, strings.ReplaceAll(s.text, "\n", newline)...)
		done = s.end
	}
	return append(out, e.text[done:]...)
}

func endsInBlankLine(text []byte) bool {
	return bytes.HasSuffix(text, []byte("\n\n")) || bytes.HasSuffix(text, []byte("\n\r\n"))
}
