package model

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/pyregexp"
)

var subscript = regexp.MustCompile(`^(.+)\[(-\d{1,9}|\d{1,9}(?:[-:]\d{0,9})?)\]$`)

// match returns the hosts that one term stands for.
func (s *Selection) match(inv *Inventory, term string) ([]*Host, error) {
	name, index := term, ""
	if parts := subscript.FindStringSubmatch(term); parts != nil && term[0] != '~' {
		name, index = parts[1], parts[2]
	}
	hosts, known, err := lookUp(inv, name)
	if err == nil && index != "" && len(hosts) > 0 {
		hosts, err = applySubscript(hosts, index)
	}
	if err != nil {
		return nil, fmt.Errorf("pattern %q: %w", term, err)
	}
	if !known {
		s.Unmatched = append(s.Unmatched, name)
	}
	return hosts, nil
}

// lookUp returns the members of the matching groups, then the matching hosts. known is true for an empty group too.
func lookUp(inv *Inventory, name string) (hosts []*Host, known bool, err error) {
	if name[0] == '~' || strings.ContainsAny(name, "*?[") {
		return searchNames(inv, name)
	}
	group := inv.Group(name)
	if group != nil {
		hosts = group.Members()
	}
	if host := inv.Host(name); host != nil && (group == nil || strings.Contains(name, ".")) {
		hosts = append(hosts, host)
	}
	if len(hosts) == 0 {
		if local := inv.localhost(name); local != nil {
			hosts = []*Host{local}
		}
	}
	return hosts, group != nil || len(hosts) > 0, nil
}

func searchNames(inv *Inventory, name string) (hosts []*Host, known bool, err error) {
	matches, err := compileTerm(name)
	if err != nil {
		return nil, false, err
	}
	for _, group := range inv.Groups {
		ok, err := matches(group.Name)
		if err != nil {
			return nil, false, err
		}
		if ok {
			hosts, known = append(hosts, group.Members()...), true
		}
	}
	for _, host := range inv.Hosts {
		ok, err := matches(host.Name)
		if err != nil {
			return nil, false, err
		}
		if ok {
			hosts, known = append(hosts, host), true
		}
	}
	return hosts, known, nil
}

func compileTerm(name string) (func(string) (bool, error), error) {
	expression, isRegexp := strings.CutPrefix(name, "~")
	if !isRegexp {
		glob := []rune(name)
		return func(s string) (bool, error) { return matchGlob(glob, []rune(s)), nil }, nil
	}
	// Alone first, since the brackets around it could pair up with stray ones.
	if _, err := pyregexp.Compile(expression, false); err != nil {
		return nil, err
	}
	anchored, err := pyregexp.Compile(`\A(?:`+expression+`)`, false)
	if err != nil {
		return nil, err
	}
	return anchored.Match, nil
}

// applySubscript applies a subscript: 2, -1, 1:3 (inclusive) or 1:.
func applySubscript(hosts []*Host, index string) ([]*Host, error) {
	first, last, isRange := index, "", false
	if index[0] != '-' {
		first, last, isRange = strings.Cut(strings.Replace(index, "-", ":", 1), ":")
	}
	from, _ := strconv.Atoi(first)
	to, _ := strconv.Atoi(last)
	switch {
	case isRange && last == "":
		return hosts[min(from, len(hosts)):], nil
	case isRange && to > 0:
		end := min(to+1, len(hosts))
		return hosts[min(from, end):end], nil
	case from < 0:
		from += len(hosts)
	}
	if from < 0 || from >= len(hosts) {
		return nil, fmt.Errorf("the subscript is out of range for %d hosts", len(hosts))
	}
	return hosts[from : from+1], nil
}
