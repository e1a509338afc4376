package yaml11

import (
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11/internal/keyword"
)

// checkValue guesses from a scalar's spelling and its key whether the author
// meant what the dialect reads. It returns no check when they plainly did, and
// otherwise also says whether they meant text.
func checkValue(key string, s Scalar, d Dialect) (check Check, quote bool) {
	switch s.Rule {
	case RuleBool:
		return checkBoolean(key, s)
	case RuleOctal:
		return checkOctal(key, s, d)
	case RuleBase60:
		return CheckBase60, !keyword.Duration.Ends(key)
	case RuleDecimal:
		return checkDecimal(key, s, d)
	case RuleFloat:
		return checkFloat(key, s)
	case RuleExponent:
		return checkExponent(key, s)
	case RuleHex, RuleBinary:
		const longestMask = len("0xffffffffffffffff")
		if keyword.MayBeText(key) || s.Rule == RuleHex && len(s.Text) > longestMask {
			return CheckNumber, true
		}
	case RuleTimestamp:
		if s.Kind == Timestamp || s.String() != s.Text {
			return CheckDate, true
		}
	case RuleString:
		return checkString(key, s, d)
	}
	return "", false
}

// checkBoolean trusts true and false, and yes and no under any key that may be
// a switch. Quoting a switch would turn no into a string, which is truthy.
func checkBoolean(key string, s Scalar) (Check, bool) {
	word := strings.ToLower(s.Text)
	capitals := s.Text == strings.ToUpper(s.Text)
	switch {
	case word == "true", word == "false":
		return "", false
	case capitals && keyword.Place.Ends(key):
		return CheckBoolean, true
	case keyword.Switch.In(key):
		return "", false
	case capitals, len(word) == 1, keyword.Place.Ends(key):
		return CheckBoolean, true
	case len(keyword.Split(key)) == 1 && (keyword.MayBeText(key) || keyword.Choice.Ends(key)):
		return CheckBoolean, true
	case word == "on", word == "off": // as often a daemon's setting as a switch
		return CheckBoolean, false
	}
	return "", false
}

func checkOctal(key string, s Scalar, d Dialect) (Check, bool) {
	digits, _ := unsigned(s.Text)
	isMode := keyword.Mode.Ends(key)
	switch {
	case strings.ContainsAny(digits, "oO"):
		return "", false
	case isMode && (d == Kubernetes || key == "defaultMode"): // the API wants the number
		return "", false
	case !isMode && len(strings.TrimLeft(digits, "0")) <= 1: // the same in base 8 and 10
		return CheckLostDigits, !keyword.IsAmount(key)
	}
	return CheckOctal, !keyword.IsAmount(key)
}

func checkDecimal(key string, s Scalar, d Dialect) (Check, bool) {
	// From here on a float64, and so most readers of JSON, drops digits.
	const exactDigits = 15
	digits, _ := unsigned(s.Text)
	switch {
	case len(digits) > 1 && digits[0] == '0', s.Kind == Float:
		return CheckLostDigits, !keyword.IsAmount(key) && key != "defaultMode"
	case len(digits) > exactDigits && keyword.MayBeText(key):
		return CheckLostDigits, true
	case s.Text[0] == '+' && (len(digits) >= 7 || keyword.MayBeText(key)) && !keyword.IsAmount(key): // a telephone number
		return CheckNumber, true
	case strings.Contains(s.Text, "_") && !groupedByThousands.MatchString(s.Text):
		return CheckNumber, !keyword.IsAmount(key)
	case key == "defaultMode": // the API wants the number
		if (d == Ansible || d == Kubernetes) && isModeWithoutZero(s.Text) {
			return CheckOctal, false
		}
	case d == Ansible && isModeWithoutZero(s.Text) && keyword.Mode.Ends(key):
		return CheckOctal, true
	}
	return "", false
}

// isModeWithoutZero recognises 644, but not 420, 457, 504 or 511, which are how
// 0644, 0711, 0770 and 0777 are written in base 10.
func isModeWithoutZero(text string) bool {
	return len(text) >= 3 && text != "457" && text != "504" && text != "511" && usualMode.MatchString(text)
}

func checkExponent(key string, s Scalar) (Check, bool) {
	switch {
	case keyword.MayBeText(key):
		return CheckExponent, true
	case keyword.IsAmount(key), strings.ContainsAny(s.Text, ".+-"):
		return "", false
	}
	return CheckExponent, !isScientific(s.Text)
}

// checkFloat reports a number that does not print as it was written, unless
// only the amount can matter.
func checkFloat(key string, s Scalar) (Check, bool) {
	printed := s.String()
	whole, fraction, _ := strings.Cut(strings.TrimLeft(s.Text, "+-"), ".")
	switch {
	case printed == s.Text, keyword.IsAmount(key):
		return "", false
	case keyword.MayBeText(key):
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

// checkString finds text that looks like a number and is not one.
func checkString(key string, s Scalar, d Dialect) (Check, bool) {
	if !mayBeNumeric(s.Text) {
		return "", false
	}
	switch {
	case allDigits(s.Text) && s.Text[0] == '0':
		// 08 is safe only by luck: 07 is a number, and so is 08 to other tools.
		return CheckLostDigits, !keyword.IsAmount(key)
	case d != Kubernetes && isScientific(s.Text) && !keyword.MayBeText(key):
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
