package text

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// Add puts new lines in the area, and returns the header that it had to add
// for them, if any. They split no continued setting and no marked block.
func (a Area) Add(texts ...string) (header string, err error) {
	d, at := a.doc, len(a.doc.Lines)
	isPartOfOne := GoesOn(texts[len(texts)-1])
	if a.place.Section != "" && a.sections == nil {
		header = "[" + a.place.Section + "]"
		texts = slices.Concat([]string{header}, texts)
		if at > 0 && !IsBlank(d.Lines[at-1].Text) {
			texts = slices.Insert(texts, 0, "")
			header = "\n" + header
		}
	} else {
		at, err = a.spot()
	}
	if err != nil {
		return "", err
	}
	if at > 0 && !isPartOfOne && (a.place.After != "" || GoesOn(d.Lines[at-1].Text)) {
		at += len(d.Continuation(d.Lines[at-1]))
		if GoesOn(d.Lines[at-1].Text) {
			return "", fmt.Errorf("line %d ends in a backslash, and would take the new text for its continuation", at)
		}
	}
	d.Insert(at, texts...)
	return header, nil
}

var errEmptyBlock = errors.New("the file ends in an empty Match or Host block, and the new text could be meant for it or for every connection")

// spot returns the index at which new text goes.
func (a Area) spot() (int, error) {
	d, from, to := a.doc, a.from, a.to
	if a.sections != nil {
		last := a.sections[len(a.sections)-1]
		from, to = max(from, last.header.Index+1), min(to, a.end(last))
	}
	switch anchor := cmp.Or(a.place.After, a.place.Before); {
	case a.anchors != nil:
		return a.outsideMarkers(a.anchor(), a.place.After != ""), nil
	case anchor == "BOF":
		return from, nil
	case a.sections != nil:
		// Comments at the end of a section are about the next one.
		for to > from && (IsBlank(d.Lines[to-1].Text) || IsComment(d.Lines[to-1].Text) && to < len(d.Lines)) {
			to--
		}
		return a.outsideMarkers(to, true), nil
	case a.isBounded() || !a.place.Global || d.scopeAt(to).block() == nil:
		return to, nil
	case d.scopeAt(to).header == d.Lines[to-1]:
		return 0, fmt.Errorf("%w; indent it to put it in the block, or %w", errEmptyBlock, option.Advice("{set insert_after} or {insert_before}"))
	}
	// The comment above a block belongs to it.
	at := d.outlined().firstBlock.Index
	for at > 0 && IsComment(d.Lines[at-1].Text) {
		at--
	}
	return min(a.outsideMarkers(at, true), a.outsideMarkers(d.outlined().firstBlock.Index, false)), nil
}

// outsideMarkers moves an index out of a marked block, whose owner would delete
// what it finds there: to below it, or to above. A region can ask for the inside.
func (a Area) outsideMarkers(at int, below bool) int {
	if at == len(a.doc.Lines) {
		return at
	}
	for _, block := range a.doc.markedBlocks() {
		first, last := block[0].Index, block[1].Index
		switch {
		case at <= first || last < at || first < a.from:
		case below:
			at = last + 1
		default:
			at = first
		}
	}
	return at
}

// RemoveHeader takes out a header that Add returned, if its section is empty.
func (d *Doc) RemoveHeader(header string) {
	header, hasBlankAbove := strings.CutPrefix(header, "\n")
	for _, s := range d.outlined().sections[SectionName(header)] {
		from, to := s.header.Index, Area{doc: d}.end(s)
		if slices.ContainsFunc(d.Lines[from+1:to], func(line *Line) bool { return !IsBlank(line.Text) }) {
			continue
		}
		if hasBlankAbove && from > 0 && IsBlank(d.Lines[from-1].Text) {
			d.Delete(d.Lines[from-1], s.header)
		} else {
			d.Delete(s.header)
		}
		return
	}
}
