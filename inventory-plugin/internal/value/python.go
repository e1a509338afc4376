package value

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Str returns what Python's str gives for v.
func Str(v any) string {
	if text, ok := Text(v); ok {
		return text
	}
	if t, ok := v.(*Time); ok {
		return t.iso(' ')
	}
	return Repr(v)
}

// Repr returns what Python's repr gives for v. An encrypted string shows as a placeholder.
func Repr(v any) string {
	var parts []string
	switch v := v.(type) {
	case bool:
		if v {
			return "True"
		}
		return "False"
	case Int:
		return string(v)
	case float64:
		return floatRepr(v)
	case string:
		return stringRepr(v)
	case Unsafe:
		return stringRepr(string(v))
	case Vault:
		return "<encrypted>"
	case *Time:
		return v.repr()
	case *List:
		for _, item := range *v {
			parts = append(parts, Repr(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case *Map:
		for _, e := range v.Entries {
			parts = append(parts, Repr(e.Key)+": "+Repr(e.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "None"
}

func floatRepr(f float64) string {
	size := math.Abs(f)
	switch {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	case size >= 1e16 || size != 0 && size < 1e-4:
		return strconv.FormatFloat(f, 'e', -1, 64)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', -1, 64) + ".0"
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

func stringRepr(s string) string {
	quote := '\''
	if strings.Contains(s, "'") && !strings.Contains(s, `"`) {
		quote = '"'
	}
	out := []byte{byte(quote)}
	for _, r := range s {
		switch {
		case r == quote || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n' || r == '\r' || r == '\t':
			out = append(out, shortEscapes[byte(r)]...)
		case unicode.IsPrint(r):
			out = append(out, string(r)...)
		case r <= 0xff:
			out = fmt.Appendf(out, `\x%02x`, r)
		case r <= 0xffff:
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = fmt.Appendf(out, `\U%08x`, r)
		}
	}
	return string(out) + string(quote)
}

func (t *Time) iso(separator rune) string {
	if t.DateOnly {
		return t.At.Format("2006-01-02")
	}
	layout := "2006-01-02" + string(separator) + "15:04:05"
	if t.microsecond() != 0 {
		layout += ".000000"
	}
	if t.Zoned {
		layout += "-07:00"
	}
	return t.At.Format(layout)
}

func (t *Time) microsecond() int { return t.At.Nanosecond() / 1000 }

func (t *Time) repr() string {
	fields := fmt.Sprintf("%d, %d, %d", t.At.Year(), t.At.Month(), t.At.Day())
	if t.DateOnly {
		return "datetime.date(" + fields + ")"
	}
	fields += fmt.Sprintf(", %d, %d", t.At.Hour(), t.At.Minute())
	if t.At.Second() != 0 || t.microsecond() != 0 {
		fields += fmt.Sprintf(", %d", t.At.Second())
	}
	if t.microsecond() != 0 {
		fields += fmt.Sprintf(", %d", t.microsecond())
	}
	const day = 24 * 60 * 60
	switch _, offset := t.At.Zone(); {
	case !t.Zoned:
	case offset == 0:
		fields += ", tzinfo=datetime.timezone.utc"
	case offset < 0:
		fields += fmt.Sprintf(", tzinfo=datetime.timezone(datetime.timedelta(days=-1, seconds=%d))", day+offset)
	default:
		fields += fmt.Sprintf(", tzinfo=datetime.timezone(datetime.timedelta(seconds=%d))", offset)
	}
	return "datetime.datetime(" + fields + ")"
}
