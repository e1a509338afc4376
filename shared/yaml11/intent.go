package yaml11

import (
	"slices"
	"strings"
	"unicode"
)

// judgeValue guesses from a scalar's spelling and its key whether the author
// meant what the dialect reads. It returns no check when they plainly did, and
// otherwise also says whether they meant text.
func judgeValue(key string, s Scalar, d Dialect) (check Check, quote bool) {
	switch s.Rule {
	case RuleBool:
		return judgeBoolean(key, s)
	case RuleOctal:
		return judgeOctal(key, s, d)
	case RuleBase60:
		return CheckBase60, !endsIn(key, durationWords)
	case RuleDecimal:
		return judgeDecimal(key, s, d)
	case RuleFloat:
		return judgeFloat(key, s)
	case RuleExponent:
		return judgeExponent(key, s)
	case RuleHex, RuleBinary:
		const longestMask = len("0xffffffffffffffff")
		if namesText(key) || s.Rule == RuleHex && len(s.Text) > longestMask {
			return CheckNumber, true
		}
	case RuleTimestamp:
		if s.Kind == Timestamp || s.String() != s.Text {
			return CheckDate, true
		}
	case RuleString:
		return judgeString(key, s, d)
	}
	return "", false
}

// judgeBoolean trusts true and false, and yes and no under any key that may be
// a switch. Quoting a switch would turn no into a string, which is truthy.
func judgeBoolean(key string, s Scalar) (Check, bool) {
	word := strings.ToLower(s.Text)
	capitals := s.Text == strings.ToUpper(s.Text)
	switch {
	case word == "true", word == "false":
		return "", false
	case capitals && endsIn(key, placeWords):
		return CheckBoolean, true
	case namesSwitch(key):
		return "", false
	case capitals, len(word) == 1, endsIn(key, placeWords):
		return CheckBoolean, true
	case len(words(key)) == 1 && (namesText(key) || endsIn(key, choiceWords)):
		return CheckBoolean, true
	case word == "on", word == "off": // as often a daemon's setting as a switch
		return CheckBoolean, false
	}
	return "", false
}

func judgeOctal(key string, s Scalar, d Dialect) (Check, bool) {
	digits, _ := unsigned(s.Text)
	isMode := endsIn(key, modeWords)
	switch {
	case strings.ContainsAny(digits, "oO"):
		return "", false
	case isMode && (d == Kubernetes || key == "defaultMode"): // the API wants the number
		return "", false
	case !isMode && len(strings.TrimLeft(digits, "0")) <= 1: // the same in base 8 and 10
		return CheckLostDigits, !namesQuantity(key)
	}
	return CheckOctal, !namesQuantity(key)
}

func judgeDecimal(key string, s Scalar, d Dialect) (Check, bool) {
	// From here on a float64, and so most readers of JSON, drops digits.
	const exactDigits = 15
	digits, _ := unsigned(s.Text)
	_, fits := s.value.(int64)
	switch {
	case len(digits) > 1 && digits[0] == '0', s.Kind == Float:
		return CheckLostDigits, !namesQuantity(key) && key != "defaultMode"
	case len(digits) > exactDigits && (namesText(key) || !fits && !namesQuantity(key)):
		return CheckLostDigits, namesText(key)
	case s.Text[0] == '+' && (len(digits) >= 7 || namesText(key)) && !namesQuantity(key): // a telephone number
		return CheckNumber, true
	case strings.Contains(s.Text, "_") && !groupedByThousands.MatchString(s.Text):
		return CheckNumber, !namesQuantity(key)
	case key == "defaultMode": // the API wants the number, and prints 0777 as 511
		if (d == Ansible || d == Kubernetes) && isModeWithoutZero(s.Text) && s.Text != "511" {
			return CheckOctal, false
		}
	case d == Ansible && isModeWithoutZero(s.Text) && endsIn(key, modeWords):
		return CheckOctal, true
	}
	return "", false
}

// isModeWithoutZero recognises 644, but not 420 or 504, which are how 0644 and
// 0770 are written in base 10.
func isModeWithoutZero(text string) bool {
	return len(text) >= 3 && text != "504" && usualMode.MatchString(text)
}

func judgeExponent(key string, s Scalar) (Check, bool) {
	switch {
	case namesText(key):
		return CheckExponent, true
	case namesQuantity(key), strings.ContainsAny(s.Text, ".+-"):
		return "", false
	}
	return CheckExponent, !isScientific(s.Text)
}

// judgeFloat reports a number that does not print as it was written, unless
// only the amount can matter.
func judgeFloat(key string, s Scalar) (Check, bool) {
	printed := s.String()
	whole, fraction, _ := strings.Cut(strings.TrimLeft(s.Text, "+-"), ".")
	switch {
	case printed == s.Text, namesQuantity(key):
		return "", false
	case namesText(key):
		return CheckLostDigits, true
	case !sameNumber(printed, strings.ReplaceAll(s.Text, "_", "")):
		return CheckLostDigits, false
	case len(whole) > 1 && whole[0] == '0':
		return CheckLostDigits, true
	case whole != "0" && whole != "" && strings.HasSuffix(fraction, "0") && strings.Trim(fraction, "0") != "":
		return CheckLostDigits, true
	}
	return "", false
}

// judgeString finds text that looks like a number and is not one.
func judgeString(key string, s Scalar, d Dialect) (Check, bool) {
	if !mayBeNumeric(s.Text) {
		return "", false
	}
	switch {
	case allDigits(s.Text) && s.Text[0] == '0':
		// 08 is safe only by luck: 07 is a number, and so is 08 to other tools.
		return CheckLostDigits, !namesQuantity(key)
	case d != Kubernetes && isScientific(s.Text) && !namesText(key):
		return CheckExponent, false
	}
	return "", false
}

var (
	groupedByThousands = whole(`[-+]?[0-9]{1,3}(?:_[0-9]{3})+`)
	usualMode          = whole(`[124]?[4-7](?:[04-7][04-7]|[15]1)`)
	// A commit hash such as 12e3456 has neither a point nor a sign.
	scientific = whole(`[-+]?(?:[0-9]*\.[0-9]*[eE][-+]?[0-9]{1,3}|[0-9]{1,3}[eE][-+][0-9]{1,3}|[1-9][eE][0-9]{1,2})`)
)

func isScientific(text string) bool { return scientific.MatchString(text) }

// What the words of a key say about its value.
var (
	textWords = strings.Fields(`version ver release tag rev revision commit sha hash checksum digest ref branch
		id uuid serial account name label title description password passwd pass secret token pin
		zip zipcode postcode phone mobile code`)
	placeWords    = strings.Fields(`country countries region province locale lang language code tld`)
	choiceWords   = strings.Fields(`answer choice option state mode policy type value`)
	modeWords     = strings.Fields(`mode umask perm permission`)
	durationWords = strings.Fields(`timeout delay interval duration second`)
	quantityWords = strings.Fields(`replica port count size byte retries weight ratio rate factor threshold
		percent percentage fraction scale multiplier probability price cost amount cpu memory storage
		limit min max minimum maximum latitude longitude lat lon`)
	switchWords = strings.Fields(`enable enabled disable disabled use allow is has with without no skip force
		create update upgrade install remove delete manage set check verify validate require required
		ignore show hide include generate keep auto append gather become override debug when`)
)

// namesText reports whether the key says that its value is text.
func namesText(key string) bool { return endsIn(key, textWords) }

// namesQuantity reports whether the key says that its value is an amount.
func namesQuantity(key string) bool { return endsIn(key, quantityWords) || endsIn(key, durationWords) }

// namesSwitch reports whether the key says that its value is a boolean.
func namesSwitch(key string) bool {
	return slices.ContainsFunc(words(key), func(word string) bool { return slices.Contains(switchWords, word) })
}

// endsIn reports whether the key's last word, or its singular, is in the list.
func endsIn(key string, list []string) bool {
	all := words(key)
	if len(all) == 0 {
		return false
	}
	last := all[len(all)-1]
	return slices.Contains(list, last) || slices.Contains(list, strings.TrimSuffix(last, "s"))
}

// words splits snake_case, kebab-case and camelCase, into lower case.
func words(key string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range key {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}
