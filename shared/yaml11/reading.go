package yaml11

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// describe gives the reading of d, then those of the other tools that differ.
func describe(s Scalar, d Dialect) string {
	message := fmt.Sprintf("%s is %s for %s", abbreviate(s.Text), reading(s), d.consumer())

	var readings []string
	consumers := map[string][]string{}
	for _, other := range []Dialect{Ansible, Kubernetes, Terraform} {
		theirs := "an error"
		if o, err := resolve(s.Text, other); err == nil {
			if sameValue(s, o) {
				continue
			}
			theirs = reading(o)
		}
		if !slices.Contains(readings, theirs) {
			readings = append(readings, theirs)
		}
		consumers[theirs] = append(consumers[theirs], other.consumer())
	}
	for i, theirs := range readings {
		readings[i] = theirs + " for " + strings.Join(consumers[theirs], " and ")
	}
	if len(readings) > 0 {
		message += " (" + strings.Join(readings, ", ") + ")"
	}
	return message
}

func reading(s Scalar) string {
	switch {
	case s.Kind == Timestamp:
		return "a date"
	case s.Kind == String && s.value == nil:
		return "a string"
	case s.Kind == String:
		return strconv.Quote(s.String())
	case abbreviate(s.String()) == abbreviate(s.Text) && isNumber(s):
		return "a number"
	}
	return abbreviate(s.String())
}

// sameValue takes 1000 and 1000.0 as one.
func sameValue(a, b Scalar) bool {
	if isNumber(a) && isNumber(b) {
		return a.String() == b.String() || sameNumber(a.String(), b.String())
	}
	return reading(a) == reading(b)
}

func isNumber(s Scalar) bool { return s.Kind == Int || s.Kind == Float }

// sameNumber compares two numbers that are written in base 10.
func sameNumber(a, b string) bool {
	x, errA := parseBigFloat(a)
	y, errB := parseBigFloat(b)
	return errA == nil && errB == nil && x.Cmp(y) == 0
}
