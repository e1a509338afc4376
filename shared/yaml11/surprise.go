package yaml11

import (
	"fmt"
	"strconv"
	"strings"
)

// A Check is a kind of surprise. Its name is what a suppression comment takes.
type Check string

// The checks.
const (
	CheckOctal      Check = "octal"       // 0300 is 192
	CheckBase60     Check = "base60"      // 22:22 is 1342
	CheckLostDigits Check = "lost-digits" // 1.10 is 1.1, 08 is 8
	CheckExponent   Check = "exponent"    // 12e3 is 12000, or is not
	CheckNumber     Check = "number"      // 0x1F is 31, +4930123 loses its sign
	CheckDate       Check = "date"        // 2001-12-14 is no longer text
	CheckBoolean    Check = "boolean"     // NO is false
	CheckNull       Check = "null"        // the key null is no longer text
	CheckUnreadable Check = "unreadable"  // the consumer refuses the file
)

// Checks lists every check.
func Checks() []Check {
	return []Check{
		CheckOctal, CheckBase60, CheckLostDigits, CheckExponent, CheckNumber,
		CheckDate, CheckBoolean, CheckNull, CheckUnreadable,
	}
}

// A Surprise is a scalar that probably does not mean what its author thinks.
type Surprise struct {
	Check Check
	// Message says what was written, what it becomes and for whom, and how to
	// put it right.
	Message string
	// Quote is true when the scalar was most likely meant as text, so that
	// quotes are the remedy. It is false where a number may have been meant.
	Quote bool
	// Effect is Message without the remedy.
	Effect string
}

func newSurprise(check Check, effect, remedy string, quote bool) *Surprise {
	return &Surprise{Check: check, Message: effect + "; " + remedy, Quote: quote, Effect: effect}
}

func unreadable(err error) *Surprise {
	return &Surprise{Check: CheckUnreadable, Message: err.Error(), Quote: true, Effect: err.Error()}
}

func writeQuoted(s Scalar) string { return "write " + strconv.Quote(abbreviate(s.Text)) }

// SurpriseInValue judges a value of a mapping or an item of a sequence, and
// returns nil when its meaning is plainly intended, as in "become: yes". key is
// the name of the entry, or of the entry that holds the sequence; it may be
// empty. Only Text, Plain and Tag of the node are read.
func SurpriseInValue(key string, value *Node, d Dialect) *Surprise {
	if !value.Plain || value.Tag != "" {
		return nil
	}
	s, err := resolve(value.Text, d)
	if err != nil {
		return unreadable(err)
	}
	check, quote := checkValue(key, s, d)
	if check == "" {
		return nil
	}
	if n, ok := s.value.(int64); ok && check == CheckOctal && s.Rule == RuleDecimal {
		remedy := fmt.Sprintf("0%d", n)
		if quote {
			remedy = `"` + remedy + `"`
		}
		effect := fmt.Sprintf("%d is read in base 10 by %s, which makes it the mode 0%o", n, d.consumer(), n)
		return newSurprise(check, effect, "write "+remedy, quote)
	}
	remedy := writeQuoted(s)
	if !quote {
		remedy += " if it is text, or " + otherRemedy(s)
	}
	return newSurprise(check, describe(s, d), remedy, quote)
}

// SurpriseInText judges a value in a place that takes only text, such as a
// Kubernetes label. It returns nil for a string that arrives as it was
// written, and for null.
func SurpriseInText(value *Node, d Dialect) *Surprise {
	if !value.Plain || value.Tag != "" {
		return nil
	}
	s, err := resolve(value.Text, d)
	switch {
	case err != nil:
		return unreadable(err)
	case s.Kind == Null, s.Kind == String && s.String() == s.Text:
		return nil
	case s.String() == s.Text && s.Kind != Timestamp:
		check := CheckNumber
		if s.Kind == Bool {
			check = CheckBoolean
		}
		effect := fmt.Sprintf("%s is of type %s for %s, where text is expected", abbreviate(s.Text), s.Kind, d.consumer())
		return newSurprise(check, effect, writeQuoted(s), true)
	}
	return newSurprise(checkOf(s), describe(s, d), writeQuoted(s), true)
}

// SurpriseInKey judges a mapping key, and returns nil when the consumer sees
// the name that was written.
func SurpriseInKey(key *Node, d Dialect) *Surprise {
	if !key.Plain || key.Tag != "" || key.Text == "<<" || key.Text == "" {
		return nil
	}
	s, err := resolveKey(key.Text, d)
	if err == nil {
		err = checkKeyType(s, d)
	}
	if err != nil {
		return unreadable(err)
	}
	name := keyName(s, d)
	if name == s.Text && s.Kind != Null && s.Kind != Timestamp || s.Kind == Bool && strings.EqualFold(name, s.Text) {
		return nil
	}
	becomes := fmt.Sprintf("the %s %s", s.Kind, name)
	if s.Kind == Null {
		becomes = "null"
	} else if d == Kubernetes || d == Terraform {
		becomes = strconv.Quote(name)
	}
	effect := fmt.Sprintf("the key %s becomes %s for %s", abbreviate(s.Text), becomes, d.consumer())
	return newSurprise(checkOf(s), effect, writeQuoted(s), true)
}

func checkOf(s Scalar) Check {
	switch s.Rule {
	case RuleNull:
		return CheckNull
	case RuleBool:
		return CheckBoolean
	case RuleOctal:
		return CheckOctal
	case RuleBase60:
		return CheckBase60
	case RuleExponent:
		return CheckExponent
	case RuleTimestamp:
		return CheckDate
	case RuleDecimal, RuleFloat:
		return CheckLostDigits
	default:
		return CheckNumber
	}
}

// otherRemedy says how to write the scalar if it is not text.
func otherRemedy(s Scalar) string {
	if s.Kind == Bool {
		return s.String() + " if it is a switch"
	}
	return "the number in plain decimal digits"
}
