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
		return CheckBase60, true
	case RuleDecimal:
		return judgeDecimal(key, s)
	case RuleFloat:
		return judgeFloat(key, s)
	case RuleExponent:
		if namesText(key) || !isScientific(s.Text) {
			return CheckExponent, true
		}
	case RuleHex, RuleBinary:
		const longestMask = len("0xffffffffffffffff")
		if namesText(key) || s.Rule == RuleHex && len(s.Text) > longestMask {
			return CheckNumber, true
		}
	case RuleTimestamp:
		return CheckDate, true
	case RuleString:
		return judgeString(key, s, d)
	}
	return "", false
}

// judgeBoolean trusts true and false, and the lower-case words under any key
// that may be a switch.
func judgeBoolean(key string, s Scalar) (Check, bool) {
	switch {
	case strings.EqualFold(s.Text, "true"), strings.EqualFold(s.Text, "false"):
		return "", false
	case namesSwitch(key):
		return "", false
	case len(s.Text) == 1, s.Text == "NO", s.Text == "ON", namesText(key), endsIn(key, choiceWords):
		return CheckBoolean, true
	}
	return "", false
}

func judgeOctal(key string, s Scalar, d Dialect) (Check, bool) {
	digits, _ := unsigned(s.Text)
	switch {
	case strings.ContainsAny(digits, "oO"):
		return "", false
	case d == Kubernetes && endsIn(key, modeWords): // the API wants the number
		return "", false
	case len(strings.TrimLeft(digits, "0")) <= 1 && !endsIn(key, modeWords):
		return CheckLostDigits, !endsIn(key, quantityWords)
	}
	return CheckOctal, !endsIn(key, quantityWords)
}

func judgeDecimal(key string, s Scalar) (Check, bool) {
	// From here on a float64, and so most readers of JSON, drops digits.
	const exactDigits = 15
	digits, _ := unsigned(s.Text)
	switch {
	case len(digits) > 1 && digits[0] == '0':
		return CheckLostDigits, !endsIn(key, quantityWords)
	case s.Kind == Float:
		return CheckLostDigits, !endsIn(key, quantityWords)
	case len(digits) > exactDigits && namesText(key):
		return CheckLostDigits, true
	case s.Text[0] == '+' && (len(digits) >= 7 || namesText(key)): // a telephone number
		return CheckNumber, true
	case strings.Contains(s.Text, "_") && !groupedByThousands.MatchString(s.Text):
		return CheckNumber, true
	}
	return "", false
}

// judgeFloat reports a number that does not print as it was written, unless
// only the amount can matter.
func judgeFloat(key string, s Scalar) (Check, bool) {
	printed := s.String()
	whole, fraction, _ := strings.Cut(strings.TrimLeft(s.Text, "+-"), ".")
	switch {
	case printed == s.Text, endsIn(key, quantityWords):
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
		return CheckLostDigits, !endsIn(key, quantityWords)
	case d != Kubernetes && isScientific(s.Text) && !namesText(key):
		return CheckExponent, false
	}
	return "", false
}

var (
	groupedByThousands = whole(`[-+]?[0-9]{1,3}(?:_[0-9]{3})+`)
	// A commit hash such as 12e3456 has neither a point nor a sign.
	scientific = whole(`[-+]?(?:[0-9]*\.[0-9]*[eE][-+]?[0-9]{1,3}|[0-9]{1,3}[eE][-+][0-9]{1,3}|[1-9][eE][0-9]{1,2})`)
)

func isScientific(text string) bool { return scientific.MatchString(text) }

// What the words of a key say about its value.
var (
	textWords = strings.Fields(`version ver release tag rev revision commit sha hash checksum digest ref branch
		id uuid serial account name label title description password passwd pass secret token pin
		zip zipcode postcode phone mobile code country region province locale lang language countries`)
	choiceWords   = strings.Fields(`answer choice option restart state mode policy type value`)
	modeWords     = strings.Fields(`mode umask perm permission`)
	quantityWords = strings.Fields(`replica port count size timeout delay interval second minute hour day retries
		weight ratio rate factor threshold percent percentage fraction scale multiplier probability
		price cost amount cpu memory limit min max latitude longitude lat lon`)
	switchWords = strings.Fields(`enable enabled disable disabled use allow is has with without no skip force
		create update upgrade install remove delete manage set check verify validate require required
		ignore show hide include generate keep auto append gather become override`)
)

// namesText reports whether the key says that its value is text.
func namesText(key string) bool { return endsIn(key, textWords) }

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
