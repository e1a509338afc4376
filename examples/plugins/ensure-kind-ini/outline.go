package main

import (
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// A setting is an entry and where it stands.
type setting struct {
	entry
	section string
	// header is the line of the section's header, or -1 before the first.
	header int
	// first and last are its lines, which differ if the value runs on.
	first, last int
}

func (s setting) isAt(at kind.Address) bool { return s.section == at["section"] && s.key == at["key"] }

// An outline is what a document means.
type outline struct {
	settings []setting
	// headers has the last line on which each section opens.
	headers map[string]int
}

func (d *document) outline(at kind.Address) outline {
	o := outline{headers: map[string]int{}}
	section, header := "", -1
	for i, l := range d.lines {
		if d.isBlank(i) || isComment(l.text) {
			continue
		}
		if name, ok := parseHeader(l.text); ok {
			section, header, o.headers[name] = name, i, i
			continue
		}
		next := setting{parseEntry(l.text, at["inline_comments"] != "false"), section, header, i, i}
		if n := len(o.settings) - 1; n >= 0 && o.settings[n].header == header && d.runsOn(o.settings[n], next) {
			o.settings[n].last = i
		} else {
			o.settings = append(o.settings, next)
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

// split returns the settings at an address, and all the others.
func (o outline) split(at kind.Address) (found, others []setting) {
	for _, s := range o.settings {
		if s.isAt(at) {
			found = append(found, s)
		} else {
			others = append(others, s)
		}
	}
	return found, others
}
