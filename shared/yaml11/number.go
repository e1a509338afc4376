package yaml11

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A numberForm is one way of writing a number.
type numberForm struct {
	rule    Rule
	pattern pattern
	read    func(text string) (Scalar, error)
}

// A pattern matches whole strings. It is compiled on first use, so that
// programs which never meet an unusual number do not pay for it at start-up.
type pattern func() *regexp.Regexp

func whole(expr string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + expr + `)$`) })
}

func (p pattern) MatchString(text string) bool { return p().MatchString(text) }

const (
	coreMantissa = `[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)`
	specMantissa = `[-+]?(?:[0-9][0-9_]*\.[0-9_]*|\.[0-9][0-9_]*)`
	// PyYAML allows no sign before a bare point.
	pyyamlMantissa = `(?:[-+]?[0-9][0-9_]*\.[0-9_]*|\.[0-9][0-9_]*)`
)

// numberForms lists each dialect's forms; the first match wins. Kubernetes is
// absent because its rules are those of Go's strconv, not patterns.
var numberForms = map[Dialect][]numberForm{
	Spec:           yaml11Forms(specMantissa, readInt(10, "")),
	Ansible:        yaml11Forms(pyyamlMantissa, readPythonDecimal),
	CloudFormation: yaml11Forms(pyyamlMantissa, readInt(10, "")),
	Core12: {
		{RuleDecimal, whole(`[-+]?[0-9]+`), readInt(10, "")},
		{RuleOctal, whole(`0o[0-7]+`), readInt(8, "0o")},
		{RuleHex, whole(`0x[0-9a-fA-F]+`), readInt(16, "0x")},
		{RuleFloat, whole(coreMantissa), readFloat},
		{RuleExponent, whole(coreMantissa + `[eE][-+]?[0-9]+`), readFloat},
	},
	Terraform: {
		{RuleDecimal, whole(`[-+]?[0-9]+`), readInt(10, "")},
		{RuleOctal, whole(`0o[0-7]+`), within64Bits(readInt(8, "0o"))},
		{RuleHex, whole(`0x[0-9a-fA-F]+`), within64Bits(readInt(16, "0x"))},
		{RuleFloat, whole(coreMantissa), readBigFloat},
		{RuleExponent, whole(coreMantissa + `[eE][-+]?[0-9]+|\.[0-9]+[pP][-+]?[0-9]+`), readBigFloat},
	},
}

func yaml11Forms(mantissa string, readDecimal func(string) (Scalar, error)) []numberForm {
	return []numberForm{
		{RuleDecimal, whole(`[-+]?(?:0|[1-9][0-9_]*)`), readDecimal},
		{RuleOctal, whole(`[-+]?0[0-7_]+`), readInt(8, "")},
		{RuleFloat, whole(mantissa), readFloat},
		{RuleHex, whole(`[-+]?0x[0-9a-fA-F_]+`), readInt(16, "0x")},
		{RuleBinary, whole(`[-+]?0b[01_]+`), readInt(2, "0b")},
		{RuleBase60, whole(`[-+]?[1-9][0-9_]*(?::[0-5]?[0-9])+`), readBase60Int},
		{RuleBase60, whole(`[-+]?[0-9][0-9_]*(?::[0-5]?[0-9])+\.[0-9_]*`), readBase60Float},
		{RuleExponent, whole(mantissa + `[eE][-+][0-9]+`), readFloat},
	}
}

// unsigned strips a number's sign and underscores.
func unsigned(text string) (digits string, negative bool) {
	return strings.ReplaceAll(strings.TrimLeft(text, "+-"), "_", ""), strings.HasPrefix(text, "-")
}

func integer(n *big.Int, negative bool) Scalar {
	if negative {
		n.Neg(n)
	}
	if n.IsInt64() {
		return Scalar{Kind: Int, value: n.Int64()}
	}
	return Scalar{Kind: Int, value: n}
}

func readInt(base int, prefix string) func(string) (Scalar, error) {
	return func(text string) (Scalar, error) {
		digits, negative := unsigned(text)
		n, ok := new(big.Int).SetString(strings.TrimPrefix(digits, prefix), base)
		if !ok {
			return Scalar{}, errors.New("it starts like a number but has no digits")
		}
		return integer(n, negative), nil
	}
}

func readPythonDecimal(text string) (Scalar, error) {
	const maxDigits = 4300
	if digits, _ := unsigned(text); len(digits) > maxDigits {
		return Scalar{}, fmt.Errorf("an integer may have at most %d digits", maxDigits)
	}
	return readInt(10, "")(text)
}

func within64Bits(read func(string) (Scalar, error)) func(string) (Scalar, error) {
	return func(text string) (Scalar, error) {
		s, err := read(text)
		if n, ok := s.value.(*big.Int); ok && !n.IsUint64() {
			return Scalar{}, errors.New("the number does not fit in 64 bits")
		}
		return s, err
	}
}

func readBase60Int(text string) (Scalar, error) {
	digits, negative := unsigned(text)
	total, sixty := new(big.Int), big.NewInt(60)
	for part := range strings.SplitSeq(digits, ":") {
		n, _ := new(big.Int).SetString(part, 10) // the pattern admits only digits
		total.Mul(total, sixty).Add(total, n)
	}
	return integer(total, negative), nil
}

// readBase60Float sums from the right, so that it rounds as PyYAML does.
func readBase60Float(text string) (Scalar, error) {
	digits, negative := unsigned(text)
	parts := strings.Split(digits, ":")
	total, weight := 0.0, big.NewInt(1)
	for i := len(parts) - 1; i >= 0; i-- {
		part, _ := strconv.ParseFloat(parts[i], 64) // out of range gives infinity
		scale, _ := new(big.Float).SetInt(weight).Float64()
		if math.IsInf(scale, 0) {
			return Scalar{}, errors.New("the number is too large")
		}
		total += float64(part * scale) // the conversion forbids a fused multiply-add
		weight.Mul(weight, big.NewInt(60))
	}
	if negative {
		total = -total
	}
	return Scalar{Kind: Float, value: total}, nil
}

// readFloat gives infinity for a number that is too large, as Python does.
func readFloat(text string) (Scalar, error) {
	f, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return Scalar{}, errors.New("it is not a number")
	}
	return Scalar{Kind: Float, value: f}, nil
}

func parseBigFloat(text string) (*big.Float, error) {
	const terraformPrecision = 512
	f, _, err := big.ParseFloat(text, 10, terraformPrecision, big.ToNearestEven)
	return f, err
}

func bigInfinity(negative bool) *big.Float { return new(big.Float).SetInf(negative) }

func readBigFloat(text string) (Scalar, error) {
	f, err := parseBigFloat(text)
	if err != nil {
		return Scalar{}, errors.New("the exponent is too large")
	}
	return Scalar{Kind: Float, value: f}, nil
}
