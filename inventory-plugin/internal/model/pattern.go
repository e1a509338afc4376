package model

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
)

// SplitPattern returns the terms of a pattern: the parts between its commas, or if it has none, between its colons
// and spaces. An address, such as ::1, is one term.
func SplitPattern(pattern string) []string {
	var terms []string
	if _, _, isAddress := SplitAddress(pattern); isAddress || strings.Contains(pattern, ",") {
		terms = strings.Split(pattern, ",")
	} else {
		inBrackets := false
		terms = strings.FieldsFunc(pattern, func(r rune) bool {
			inBrackets = r == '[' || inBrackets && r != ']'
			return !inBrackets && (r == ':' || unicode.IsSpace(r))
		})
	}
	return trimTerms(terms)
}

func trimTerms(terms []string) []string {
	for i, term := range terms {
		terms[i] = strings.TrimSpace(term)
	}
	return slices.DeleteFunc(terms, func(term string) bool { return term == "" })
}

const maxLimitFile = 64 << 20

// SplitLimit is SplitPattern, with each term @FILE replaced by the lines of that file.
func SplitLimit(pattern string) ([]string, error) {
	var terms []string
	for _, term := range SplitPattern(pattern) {
		path, isFile := strings.CutPrefix(term, "@")
		if !isFile {
			terms = append(terms, term)
			continue
		}
		text, err := input.ReadText(path, maxLimitFile)
		if err != nil {
			return nil, fmt.Errorf("--limit: %w", err)
		}
		lines := trimTerms(strings.Split(string(text), "\n"))
		if len(lines) == 0 {
			return nil, fmt.Errorf("--limit: %s is empty; expected a host or pattern on each line", path)
		}
		terms = append(terms, lines...)
	}
	return terms, nil
}

// Selection is the outcome of a pattern.
type Selection struct {
	Hosts     []*Host
	Unmatched []string // the terms that name no host and no group
}

// Select applies the terms in Ansible's order: unions, then intersections (&), then exclusions (!).
// With no union it starts from all.
func Select(inv *Inventory, terms []string) (Selection, error) {
	var unions, filters []string
	for _, term := range terms {
		if term[0] == '&' || term[0] == '!' {
			filters = append(filters, term)
		} else {
			unions = append(unions, term)
		}
	}
	var s Selection
	if len(unions) == 0 {
		s.Hosts = slices.Clone(inv.All.Members())
	}
	chosen := map[string]bool{}
	for _, term := range unions {
		hosts := []*Host{inv.Host(term)}
		if hosts[0] == nil {
			var err error
			hosts, err = s.match(inv, term)
			if err != nil {
				return Selection{}, err
			}
		}
		for _, host := range hosts {
			if !chosen[host.Name] {
				chosen[host.Name] = true
				s.Hosts = append(s.Hosts, host)
			}
		}
	}
	for _, term := range filters {
		if err := s.filter(inv, term); err != nil {
			return Selection{}, err
		}
	}
	return s, nil
}

func (s *Selection) filter(inv *Inventory, term string) error {
	if len(term) == 1 {
		return fmt.Errorf("pattern %q: expected a host or group after it", term)
	}
	hosts, err := s.match(inv, term[1:])
	matched := make(map[string]bool, len(hosts))
	for _, host := range hosts {
		matched[host.Name] = true
	}
	s.Hosts = slices.DeleteFunc(s.Hosts, func(h *Host) bool { return matched[h.Name] == (term[0] == '!') })
	return err
}
