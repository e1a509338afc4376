package yaml11

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// A Kind is the type of a value.
type Kind uint8

// The kinds. All but the last two are scalars.
const (
	Null Kind = iota
	Bool
	Int
	Float
	Timestamp
	String
	Sequence
	Mapping
)

// String returns the kind's name in lower case.
func (k Kind) String() string {
	return [...]string{"null", "bool", "int", "float", "timestamp", "string", "sequence", "mapping"}[k]
}

// A Scalar is a piece of text and what a dialect makes of it. The zero value
// is null.
type Scalar struct {
	// Kind is the type that the consumer ends up with. Kubernetes passes
	// through JSON, so there 1.0 is an Int; to Terraform a date is a String.
	Kind Kind
	Rule Rule
	// Text is the scalar as written, after quotes, escapes and folding are
	// undone: "0644" for the Int 420.
	Text string

	// value is nil for null, and for a string that equals Text.
	value any
}

// Value returns the scalar as a Go value:
//
//	Null       nil
//	Bool       bool
//	Int        int64, or *big.Int when it does not fit
//	Float      float64; *big.Float in the Terraform dialect
//	Timestamp  time.Time, in UTC when no zone was written
//	String     string
//
// The caller must not modify a big number.
func (s Scalar) Value() any {
	if t, ok := s.value.(timestamp); ok {
		return t.Time
	}
	if s.Kind == String && s.value == nil {
		return s.Text
	}
	return s.value
}

// String returns the value, not the source, as unquoted text: "420" for 0644,
// "true" for yes, "1000.0" for 1.0e+3, and ISO 8601 for a timestamp.
func (s Scalar) String() string {
	switch v := s.value.(type) {
	case string:
		return v
	case bool:
		return strconv.FormatBool(v)
	case int64:
		return strconv.FormatInt(v, 10)
	case *big.Int:
		return v.String()
	case float64:
		return formatFloat(v)
	case *big.Float:
		return formatBigFloat(v, s.Text)
	case timestamp:
		return v.iso()
	}
	if s.Kind == Null {
		return "null"
	}
	return s.Text
}

// finite reports whether JSON has a way to write the scalar.
func (s Scalar) finite() bool {
	switch v := s.value.(type) {
	case float64:
		return !math.IsInf(v, 0) && !math.IsNaN(v)
	case *big.Float:
		return !v.IsInf()
	}
	return true
}

// formatFloat writes finite numbers as Python does, so that a float never
// looks like an integer.
func formatFloat(f float64) string {
	switch abs := math.Abs(f); {
	case math.IsNaN(f):
		return ".nan"
	case math.IsInf(f, 1):
		return ".inf"
	case math.IsInf(f, -1):
		return "-.inf"
	case abs >= 1e16 || abs != 0 && abs < 1e-4:
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	text := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

// Conversion to decimal takes time in proportion to the exponent's value, so a
// number of more bits than this keeps the exponent that it was written with.
const convertibleBits = 10_000

// magnitude is the absolute value of the binary exponent.
func magnitude(f *big.Float) int {
	exponent := f.MantExp(nil)
	return max(exponent, -exponent)
}

func formatBigFloat(f *big.Float, written string) string {
	if f.IsInf() {
		return formatFloat(math.Inf(f.Sign()))
	}
	const plainBits = 200
	if magnitude(f) <= plainBits {
		return f.Text('f', -1)
	}
	if at := strings.IndexAny(written, "eEpP"); magnitude(f) > convertibleBits && at > 0 {
		if mantissa, err := parseBigFloat(written[:at]); err == nil {
			return mantissa.Text('f', -1) + written[at:]
		}
	}
	return f.Text('e', -1)
}
