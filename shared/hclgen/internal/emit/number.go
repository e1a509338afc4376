package emit

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
)

const (
	hclPrecision = 512       // the bits in which HCL holds a number
	exactDigits  = 160       // decimal digits that are sure to identify those bits
	maxExponent  = 1_000_000 // binary; beyond it, finding the digits takes seconds
	plainRange   = 256       // binary exponents that are written without an "e"
)

var (
	errNotFinite  = errors.New("HCL has no way to write infinity or NaN")
	decimalNumber = regexp.MustCompile(`^-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]{1,6})?$`)
)

func numberText(n json.Number) (string, error) {
	if !decimalNumber.MatchString(string(n)) {
		return "", fmt.Errorf("%q is not a decimal number that HCL can hold", string(n))
	}
	return string(n), nil
}

// floatText gives the shortest decimal that identifies f, so 0.1 stays 0.1.
func floatText(f float64) (string, error) {
	if math.IsInf(f, 0) || math.IsNaN(f) {
		return "", errNotFinite
	}
	text, err := json.Marshal(f)
	return string(text), err
}

// bigFloatText gives a decimal that HCL reads back as exactly f.
func bigFloatText(f *big.Float) (string, error) {
	if f.IsInf() {
		return "", errNotFinite
	}
	exponent := f.MantExp(nil)
	exponent = max(exponent, -exponent)
	if exponent > maxExponent {
		return "", errors.New("the number's exponent is too large to write")
	}
	format := byte('f')
	if exponent > plainRange {
		format = 'g'
	}
	f = new(big.Float).SetPrec(hclPrecision).Set(f)
	text := f.Text(format, -1)
	// The shortest form can be one bit off at a power of two.
	if back, _, err := big.ParseFloat(text, 10, hclPrecision, big.ToNearestEven); err != nil || back.Cmp(f) != 0 {
		return f.Text('g', exactDigits), nil
	}
	return text, nil
}
