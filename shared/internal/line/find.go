package line

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/text"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// A search is what an editor finds in a file.
type search struct {
	doc *text.Doc
	// from and to bound the region.
	from, to int
	// exact are the lines that are right already, and others the rest of those
	// that the key or pattern selects.
	exact, others []int
}

func (s search) all() []int { return slices.Sorted(slices.Values(slices.Concat(s.exact, s.others))) }

var errNoRegion = option.Advice("no line matches {region_start}")

func (e editor) search(content []byte) (s search, err error) {
	if s.doc, err = text.Parse(content); err != nil {
		return s, err
	}
	if s.from, s.to, err = e.region(s.doc); err != nil {
		return s, err
	}
	if e.Regexp != "" {
		if s.others, err = s.doc.Grep(e.Regexp, e.IgnoreCase, s.from, s.to); err != nil {
			return s, err
		}
	}
	key, enders := e.selectingKey()
	for i := s.from; i < s.to; i++ {
		if line := s.doc.Lines[i].Text; line == e.Line.Line && line != "" && !e.Backrefs {
			s.exact = append(s.exact, i)
		} else if key != "" && hasKey(line, key, enders, e.IgnoreCase) {
			s.others = append(s.others, i)
		}
	}
	s.others = slices.DeleteFunc(s.others, func(i int) bool {
		_, isExact := slices.BinarySearch(s.exact, i)
		return isExact
	})
	return s, nil
}

// selectingKey returns the key that selects other lines, if one does. A colon
// ends it only if one does so in our own line, as in "key: value".
func (e editor) selectingKey() (key, enders string) {
	switch {
	case e.Regexp != "" || e.Match == "exact":
		return "", ""
	case e.Key == "":
		return firstWord(e.Line.Line), wordEnder
	case e.Line.Line == "" || strings.HasPrefix(strings.TrimLeft(e.Line.Line, blank), e.Key+":"):
		return e.Key, wordEnder + ":"
	}
	return e.Key, wordEnder
}

// guessesKey reports whether only a first word that repeats selects other lines.
func (e editor) guessesKey() bool {
	return e.Key == "" && e.Regexp == "" && e.Match == "" && repeats(e.Line.Line)
}

// invisibleInKey warns of a key that only seems to end, as at a no-break space
// pasted from a web page. Such a line is added beside the one it should replace.
func (e editor) invisibleInKey() (warning string) {
	key, _ := e.selectingKey()
	for _, r := range key {
		if r > unicode.MaxASCII && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r)) {
			return fmt.Sprintf("%s holds the invisible character %U, so the line was added and replaced none", e.selector(), r)
		}
	}
	return ""
}

func (e editor) region(doc *text.Doc) (from, to int, err error) {
	to = len(doc.Lines)
	if e.RegionStart != "" {
		starts, err := doc.Grep(e.RegionStart, e.IgnoreCase, 0, to)
		if err != nil {
			return 0, 0, err
		}
		if starts == nil {
			return 0, 0, fmt.Errorf("%w %q", errNoRegion, e.RegionStart)
		}
		from = starts[0] + 1
	}
	if e.RegionEnd != "" {
		var ends []int
		if ends, err = doc.Grep(e.RegionEnd, e.IgnoreCase, from, to); ends != nil {
			to = ends[0]
		}
	}
	return from, to, err
}

// list names lines for a message, by number alone if the file is sensitive.
func (e editor) list(doc *text.Doc, indexes []int) string {
	const most = 10
	var items []string
	for _, i := range indexes[:min(len(indexes), most)] {
		item := fmt.Sprintf("line %d", i+1)
		if !e.quiet {
			item += fmt.Sprintf(" %.200q", doc.Lines[i].Text)
		}
		items = append(items, item)
	}
	if len(indexes) > most {
		items = append(items, fmt.Sprintf("and %d more", len(indexes)-most))
	}
	return strings.Join(items, ", ")
}

// selector names what selects other lines, for a message.
func (e editor) selector() string {
	switch key, _ := e.selectingKey(); {
	case e.Regexp != "":
		return "regexp"
	case e.quiet:
		return "the key"
	default:
		return fmt.Sprintf("the key %q", key)
	}
}
