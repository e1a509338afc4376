package yaml11

import (
	"math/big"
	"strconv"
	"strings"
)

var goStyleFloat = whole(coreMantissa + `(?:[eE][-+]?[0-9]+)?`)

// resolveKubernetesNumber takes whatever Go takes as a 64-bit integer literal,
// then as a float. What overflows both stays a string.
func resolveKubernetesNumber(text string) Scalar {
	if text[0] == '.' {
		return kubernetesFloat(text)
	}
	literal := strings.ReplaceAll(text, "_", "")
	digits, base := literal, 0
	if rest, ok := strings.CutPrefix(literal, "0b"); ok {
		digits, base = rest, 2 // so a sign may follow the prefix
	}
	if n, err := strconv.ParseInt(digits, base, 64); err == nil {
		return Scalar{Kind: Int, Rule: goLiteralRule(literal), value: n}
	}
	if n, err := strconv.ParseUint(digits, base, 64); err == nil {
		return Scalar{Kind: Int, Rule: goLiteralRule(literal), value: new(big.Int).SetUint64(n)}
	}
	if goStyleFloat.MatchString(literal) {
		return kubernetesFloat(literal)
	}
	return Scalar{}
}

func goLiteralRule(literal string) Rule {
	switch digits, _ := unsigned(strings.ToLower(literal)); {
	case strings.HasPrefix(digits, "0x"):
		return RuleHex
	case strings.HasPrefix(digits, "0b"):
		return RuleBinary
	case len(digits) > 1 && digits[0] == '0':
		return RuleOctal
	}
	return RuleDecimal
}

// kubernetesFloat makes an integer of a whole number, as the trip through JSON
// does.
func kubernetesFloat(literal string) Scalar {
	f, err := strconv.ParseFloat(literal, 64)
	if err != nil {
		return Scalar{}
	}
	rule := RuleDecimal
	if strings.ContainsAny(literal, "eE") {
		rule = RuleExponent
	} else if strings.Contains(literal, ".") {
		rule = RuleFloat
	}
	if n, err := strconv.ParseInt(strconv.FormatFloat(f, 'f', -1, 64), 10, 64); err == nil {
		return Scalar{Kind: Int, Rule: rule, value: n}
	}
	return Scalar{Kind: Float, Rule: rule, value: f}
}

// isKubernetesFloat reports whether the scalar is a float before it becomes
// JSON. As a key, such a number is rounded to 32 bits.
func isKubernetesFloat(s Scalar) bool {
	digits, _ := unsigned(s.Text)
	leadingZero := s.Rule == RuleDecimal && len(digits) > 1 && digits[0] == '0'
	return s.finite() && (s.Kind == Float || s.Rule == RuleFloat || s.Rule == RuleExponent || leadingZero)
}
