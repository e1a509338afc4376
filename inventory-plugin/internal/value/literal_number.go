package value

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// maxDigits is the longest integer that Python converts.
const maxDigits = 4300

const digits = `\d(?:_?\d)*`

var (
	radixNumber   = regexp.MustCompile(`^0(?:[xX](?:_?[[:xdigit:]])+|[oO](?:_?[0-7])+|[bB](?:_?[01])+)`)
	decimalNumber = regexp.MustCompile(`^(?:` + digits + `(?:\.(?:` + digits + `)?)?|\.` + digits + `)(?:[eE][-+]?` + digits + `)?[jJ]?`)
)

// sum reads a signed number, or a real one plus or minus an imaginary one. Ansible makes text of a complex number.
func (p *literalParser) sum() (any, error) {
	left, err := p.signed()
	if err != nil {
		return nil, err
	}
	if z, ok := left.(complex128); ok {
		return complexText(z), nil
	}
	minus := p.take('-')
	if !minus && !p.take('+') {
		return left, nil
	}
	right, _ := p.number()
	z, ok := right.(complex128)
	switch {
	case !ok:
		return nil, errNoLiteral
	case minus:
		return complexText(complex(asFloat(left), 0) - z), nil
	}
	return complexText(complex(asFloat(left), 0) + z), nil
}

func (p *literalParser) signed() (any, error) {
	minus := p.take('-')
	if !minus {
		p.take('+')
	}
	parentheses := 0
	for p.take('(') {
		parentheses++
	}
	n, err := p.number()
	for ; parentheses > 0; parentheses-- {
		if !p.take(')') {
			return nil, errNoLiteral
		}
	}
	if err != nil || !minus {
		return n, err
	}
	switch n := n.(type) {
	case float64:
		return -n, nil
	case complex128:
		return -n, nil
	case Int:
		if n != "0" {
			return "-" + n, nil
		}
	}
	return n, nil
}

// number reads an unsigned Int, float64 or complex128.
func (p *literalParser) number() (any, error) {
	if c := p.peek(); c != '.' && (c < '0' || c > '9') {
		return nil, errNoLiteral
	}
	token := radixNumber.FindString(p.rest)
	radix := token != ""
	if !radix {
		token = decimalNumber.FindString(p.rest)
	}
	p.rest = p.rest[len(token):]
	token = strings.ToLower(strings.ReplaceAll(token, "_", ""))
	switch {
	case token == "" || len(token) > maxDigits:
		return nil, errNoLiteral
	case radix:
		n, _ := new(big.Int).SetString(token, 0)
		return Int(n.String()), nil
	case strings.HasSuffix(token, "j"):
		return complex(0, asFloat(token[:len(token)-1])), nil
	case strings.ContainsAny(token, ".e"):
		return asFloat(token), nil
	case strings.Trim(token, "0") == "":
		return Int("0"), nil
	case token[0] == '0':
		return nil, errNoLiteral
	}
	return Int(token), nil
}

// asFloat converts a number or its text. One that is too large becomes infinite, as in Python.
func asFloat(n any) float64 {
	f, _ := strconv.ParseFloat(Str(n), 64)
	return f
}

func complexText(z complex128) string {
	part := func(f float64) string { return strings.TrimSuffix(Repr(f), ".0") }
	re, im := part(real(z)), part(imag(z))
	if re == "0" {
		return im + "j"
	}
	if im[0] != '-' {
		im = "+" + im
	}
	return "(" + re + im + "j)"
}
