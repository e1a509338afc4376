package text

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// A Place says where text belongs, as the options of the same names do.
type Place struct {
	Section                string
	RegionStart, RegionEnd string
	After, Before          string
	FirstMatch, IgnoreCase bool
	// Global keeps text that the other fields do not place out of Match and Host blocks.
	Global bool
}

// ErrNoRegion is wrapped when the start of a region is not in the file.
var ErrNoRegion error = option.Advice("no line matches {region_start}")

// An Area is a Place in one Doc. It is good until the next edit.
type Area struct {
	place Place
	doc   *Doc
	// from and to bound the region.
	from, to int
	// sections are those that the place names.
	sections []*Scope
	// anchors are the indexes at which the anchor's matches would put text.
	anchors []int
}

// In finds the place in d.
func (p Place) In(d *Doc) (Area, error) {
	a := Area{place: p, doc: d, to: len(d.Lines)}
	if p.Section != "" {
		a.sections = d.outlined().sections[p.Section]
	}
	starts, err := a.grep(p.RegionStart)
	switch {
	case err != nil:
		return a, err
	case starts != nil:
		a.from = starts[0].Index + 1
	case p.RegionStart != "":
		return a, fmt.Errorf("%w %q", ErrNoRegion, p.RegionStart)
	}
	ends, err := a.grep(p.RegionEnd)
	if err != nil {
		return a, err
	}
	if ends != nil {
		a.to = ends[0].Index
	}
	if anchor := cmp.Or(p.After, p.Before); anchor != "BOF" && anchor != "EOF" {
		matches, err := a.grep(anchor)
		if err != nil {
			return a, err
		}
		for _, line := range matches {
			at := line.Index
			if p.After != "" {
				at++
			}
			a.anchors = append(a.anchors, at)
		}
	}
	return a, nil
}

// grep returns the matches in the region and section, or nil.
func (a Area) grep(pattern string) (matches []*Line, err error) {
	if pattern == "" {
		return nil, nil
	}
	all, err := a.doc.Grep(pattern, a.place.IgnoreCase)
	for _, line := range all {
		if a.inBounds(line) {
			matches = append(matches, line)
		}
	}
	return matches, err
}

func (a Area) inBounds(line *Line) bool {
	inSection := func(s *Scope) bool { return s.header.Index < line.Index && line.Index < a.end(s) }
	return a.from <= line.Index && line.Index < a.to && (a.place.Section == "" || slices.ContainsFunc(a.sections, inSection))
}

func (a Area) end(section *Scope) int {
	if section.next == nil {
		return len(a.doc.Lines)
	}
	return section.next.Index
}

// isBounded reports whether the user has said exactly where to look.
func (a Area) isBounded() bool { return a.place.Section+a.place.RegionStart+a.place.RegionEnd != "" }

// Contains reports whether a line stands where the place's own text could. An
// anchor stands for the scope that it leads into.
func (a Area) Contains(line *Line) bool {
	if a.isBounded() || IsHeader(line.Text) {
		return a.inBounds(line)
	}
	scope := a.doc.scopeAt(line.Index)
	if a.anchors != nil {
		return slices.ContainsFunc(a.anchors, func(at int) bool { return a.doc.scopeAt(at) == scope })
	}
	return !a.place.Global || scope.block() == nil
}

// Name tells the area from others in which the same key means another setting.
// It is empty for the file as a whole.
func (a Area) Name() string {
	p := a.place
	if a.isBounded() || a.anchors == nil {
		return p.Name()
	}
	switch scope := a.doc.scopeAt(a.anchor()); {
	case scope.header == nil:
		return ""
	case scope.role == section && len(a.doc.outlined().sections[SectionName(scope.header.Text)]) == 1:
		return Place{Section: SectionName(scope.header.Text)}.Name()
	case p.After != "":
		return "after " + p.After
	}
	return "before " + p.Before
}

// Name is that of the place's area, if no anchor matches.
func (p Place) Name() (name string) {
	if p.Section != "" {
		name = "[" + p.Section + "]"
	}
	if p.RegionStart != "" || p.RegionEnd != "" {
		name += p.RegionStart + " .. " + p.RegionEnd
	}
	return name
}

func (a Area) anchor() int {
	if a.place.FirstMatch {
		return a.anchors[0]
	}
	return a.anchors[len(a.anchors)-1]
}

// IsGlobal reports whether the area is all but the Match and Host blocks.
func (a Area) IsGlobal() bool { return a.place.Global && !a.isBounded() && a.anchors == nil }
