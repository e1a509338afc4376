package main

import (
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// A setting is an entry and where it stands.
type setting struct {
	entry
	// section is folded.
	section string
	// header is the line of the section's header, or -1 before the first.
	header int
	// first and last are its lines, which differ if the value runs on.
	first, last int
}

// fold returns the form in which an address compares names.
func fold(at kind.Address, name string) string {
	if at["ignore_case"] != "true" {
		return name
	}
	folded := []byte(name) // strings.ToLower would merge all bytes that are not UTF-8
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return string(folded)
}

// An outline is what a document means, seen from one address.
type outline struct {
	// found holds the settings at the address, and others the rest.
	found, others []setting
	// headers has the last line on which each section opens.
	headers map[string]int
}

func (d *document) outline(at kind.Address) outline {
	o := outline{others: make([]setting, 0, len(d.lines)), headers: map[string]int{}}
	wantedSection, wantedKey, inlineComments := fold(at, at["section"]), fold(at, at["key"]), at["inline_comments"] != "false"
	section, header := "", -1
	var previous *setting
	for i, l := range d.lines {
		if d.isBlank(i) || isComment(l.text) {
			continue
		}
		if name, ok := parseHeader(l.text); ok {
			section, header, previous = fold(at, name), i, nil
			o.headers[section] = i
			continue
		}
		switch next := (setting{parseEntry(l.text, inlineComments), section, header, i, i}); {
		case previous != nil && d.runsOn(*previous, next):
			previous.last = i
		case section == wantedSection && fold(at, next.key) == wantedKey:
			o.found = append(o.found, next)
			previous = &o.found[len(o.found)-1]
		default:
			o.others = append(o.others, next)
			previous = &o.others[len(o.others)-1]
		}
	}
	return o
}

// runsOn reports whether next is more of s's value. Indentation alone does not
// say so, since many files indent their keys unevenly.
func (d *document) runsOn(s, next setting) bool {
	deeper, alone := len(next.indent) > len(s.indent), next.value == noValue
	if strings.HasSuffix(d.lines[s.last].text, `\`) && next.first == s.last+1 {
		return deeper || alone || strings.HasPrefix(next.key, "-")
	}
	return deeper && s.value != noValue && (alone || s.value == "" || s.last > s.first)
}
