package line

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/text"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

type editor struct {
	*kind.Line
	// text is the line to write.
	text string
	// guess is the key that selects other lines if the spec names none.
	guess key
}

func newEditor(l *kind.Line) editor {
	e := editor{Line: l, text: strings.TrimPrefix(l.Line, text.BOM)}
	if l.Key == "" && l.Regexp == "" && l.Match != "exact" {
		e.guess = keyOf(e.text)
		e.guess.repeats = e.guess.repeats && l.Match == ""
	}
	return e
}

// place keeps a line out of Match blocks unless it is indented as their lines
// are. A pattern that only rewrites or removes reaches wherever it matches.
func (e editor) place() text.Place {
	p := spec.PlaceOf(e.Anchors)
	p.RegionStart, p.RegionEnd, p.IgnoreCase = e.RegionStart, e.RegionEnd, e.IgnoreCase
	p.Global = text.Indent(e.text) == 0 && !text.IsHeader(e.text)
	if e.Backrefs || e.State == kind.Absent {
		p.After, p.Before, p.Global = "", "", p.Global && e.Regexp == ""
	}
	return p
}

// A search is what an editor finds in a file.
type search struct {
	file *part.File
	doc  *text.Doc
	area text.Area
	// exact are the lines that are right already, and others the rest of those
	// that the key or pattern selects. Beyond are either kind, outside the area.
	exact, others, beyond []*text.Line
	// secret forbids quoting the file.
	secret bool
}

func (s search) all() []*text.Line { return text.InOrder(slices.Concat(s.exact, s.others)) }

func (e editor) search(f *part.File) (s search, err error) {
	s.file, s.secret = f, f.Secret || e.Sensitive
	s.doc, err = text.Of(f)
	if err != nil {
		return s, err
	}
	s.area, err = e.place().In(s.doc)
	if err != nil {
		return s, err
	}
	var exact []*text.Line
	if !e.Backrefs {
		exact = s.doc.FindText(e.text)
	}
	selected, err := e.selected(s.doc, slices.ContainsFunc(exact, s.area.Contains))
	for _, line := range text.InOrder(append(selected, exact...)) {
		switch {
		case !s.area.Contains(line):
			s.beyond = append(s.beyond, line)
		case line.Text == e.text && e.text != "" && !e.Backrefs:
			s.exact = append(s.exact, line)
		default:
			s.others = append(s.others, line)
		}
	}
	return s, err
}

// selected returns the lines that the pattern or the key selects. A key that
// repeats has no bearing on a line that is there.
func (e editor) selected(doc *text.Doc, isThere bool) ([]*text.Line, error) {
	var candidates []*text.Line
	switch {
	case e.Regexp != "":
		return doc.Grep(e.Regexp, e.IgnoreCase)
	case e.Key != "":
		n := len(strings.Fields(leadingWords(e.Key, len(e.Key))))
		words := func(line string) string { return leadingWords(line, n) }
		candidates = doc.Find(strconv.Itoa(n)+" words", words, words(e.Key))
	case e.guess.name != "" && (!e.guess.repeats || !isThere):
		candidates = withKey(doc, e.guess.name)
	}
	// What follows a backslash is a part of the value above.
	return slices.DeleteFunc(candidates, func(line *text.Line) bool {
		return !e.hasKey(line.Text) || doc.IsContinued(line) && text.Indent(e.text) == 0
	}), nil
}

// withKey returns the lines whose guessed key is name, in any case.
func withKey(doc *text.Doc, name string) []*text.Line {
	return doc.Find("key", func(line string) string { return strings.ToLower(keyOf(line).name) }, strings.ToLower(name))
}

// hasKey lets a colon end a given key only if one does so in our own line, as in "key: value".
func (e editor) hasKey(line string) bool {
	switch {
	case e.Key == "":
		return e.guess.name != "" && equal(keyOf(line).name, e.guess.name, e.IgnoreCase)
	case e.text == "" || strings.HasPrefix(strings.TrimLeft(e.text, text.Blank), e.Key+":"):
		return startsWith(line, e.Key, wordEnders+":", e.IgnoreCase)
	}
	return startsWith(line, e.Key, wordEnders, e.IgnoreCase)
}

// list names lines for a message, by number alone in a secret file.
func (s search) list(lines []*text.Line) string {
	const most = 10
	var items []string
	for _, line := range lines[:min(len(lines), most)] {
		item := fmt.Sprintf("line %d", line.Index+1)
		if !s.secret {
			item += fmt.Sprintf(" %.200q", line.Text)
		}
		items = append(items, item)
	}
	if len(lines) > most {
		items = append(items, fmt.Sprintf("and %d more", len(lines)-most))
	}
	return strings.Join(items, ", ")
}

// selector names what selects other lines, for a message.
func (e editor) selector(s search) string {
	switch {
	case e.Regexp != "":
		return "regexp"
	case s.secret || e.keyMayBeSecret():
		return "the key"
	}
	return fmt.Sprintf("the key %q", e.Key+e.guess.name)
}
