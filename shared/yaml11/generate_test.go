package yaml11

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const generatedCount = 20_000

// seedScalars lie on the borders between the dialects' rules.
var seedScalars = strings.Split("y|N|yes|No|ON|off|true|False|null|~|NULL|=|<<|0|-0|+12|0300|-017|08|012345678901|"+
	"0o17|0O17|0x1F|-0x1f|0X1F|0b101|-0b1|0b-1|0B1|0x_|0_|1_000|+12,345|1e3|1E+3|1.0e3|1.0e+3|.5e-3|123e456|1.10|-.5|.5|1.|"+
	"1_0.0_1|.1_4|.5p3|1.2.3|3:25:45|22:22|80:80|0:30|1:30.5|-1_0:59.|.inf|-.Inf|+.INF|.nan|.NaN|2001-12-14|2001-1-2|"+
	"2000-02-29|2001-13-45|2001-12-14 21:59:43|2001-12-14t21:59:43.10-05:00|2001-12-14T1:59:43.1234567Z|"+
	"2001-12-14 21:59:43.10 -5|2001-12-14 21:59:43,5|9223372036854775807|-9223372036854775808|18446744073709551615|"+
	"0xffffffffffffffff|0o1777777777777777777777|123456789012345678901234567890|0.1234567890123456789|1e21|1e-7", "|")

var (
	plainScalar = regexp.MustCompile(`^[^ :,](?:.*[^ :])?$`)
	// Terraform would spend minutes writing out 1e99999999.
	vastExponent = regexp.MustCompile(`[eEpP][-+]?[0-9]{4}`)
)

// generatedScalars returns the same distinct plain scalars on every run: the
// seeds, mutations of them, and short runs of the characters that numbers have.
var generatedScalars = sync.OnceValue(func() []string {
	const alphabet = "00001112345567899__..::--++eExXobafTZ ,"
	random := rand.New(rand.NewPCG(11, 12))
	character := func() string { return string(alphabet[random.IntN(len(alphabet))]) }

	scalars := slices.Clone(seedScalars)
	seen := map[string]bool{}
	for _, s := range scalars {
		seen[s] = true
	}
	for len(scalars) < generatedCount {
		s, edits := seedScalars[random.IntN(len(seedScalars))], 1+random.IntN(3)
		if random.IntN(4) == 0 {
			s, edits = character(), random.IntN(7)
		}
		for ; edits > 0 && s != ""; edits-- {
			switch at := random.IntN(len(s)); random.IntN(6) {
			case 0:
				s = s[:at] + s[at+1:]
			case 1:
				s = s[:at] + strings.ToUpper(s[at:at+1]) + s[at+1:]
			case 2:
				s = s[:at] + character() + s[at+1:]
			case 3:
				s = s[:at] + character() + s[at:]
			default:
				s += character()
			}
		}
		isSyntax := s == "-" || strings.HasPrefix(s, "- ") || strings.Contains(s, ": ") ||
			strings.HasPrefix(s, "---") || strings.HasPrefix(s, "...")
		if !seen[s] && !isSyntax && plainScalar.MatchString(s) && !vastExponent.MatchString(s) {
			seen[s] = true
			scalars = append(scalars, s)
		}
	}
	return scalars
})

// structures exercise the loader where scalars alone cannot.
var structures = []string{
	"k: ! 12", "k: ! '12'", "k: !Ref x", "k: !Sub [a]", "k: !!str 12", "k: !!str [a]", "k: !!seq a", "k: !!seq [a]", "k: !!map []",
	"k: !!int 0x1f", "k: !!int '12'", "k: !!int 08", "k: !!int 0o17", "k: !!int 1.5", "k: !!int x",
	"k: !!float 1", "k: !!float 1e3", "k: !!float 010", "k: !!float 1:30", "k: !!float x",
	"k: !!bool y", "k: !!bool tRUE", "k: !!bool 'yes'", "k: !!null x", "k: !!null ''",
	"k: !!binary aGk=", "k: !!timestamp 2001-1-2", "k: !!timestamp x",
	"k: !!set {a}", "k: !!omap [a: 1]", "k: !!pairs [a: 1, a: 2]", "k: !!python/unicode 1",
	"k: !unsafe 0300", "k: !unsafe '0300'", "k: !unsafe [1, 0300]", "k: !vault [x]",
	"k: |-\n  12\n", "k: >-\n  yes\n", "k: |-\n  010\n", "k: |-\n  null\n", "k: |\n", "k: |\n  yes\n", "k: !!int yes", "k: 'yes'", "k: \"0300\"", "k:", "k: a\n  b\n",
	"k: 1\nk: 2", "k: {1: a, 1.0: a, true: c}", "k: {on: a, y: b}", "k: {~: 1}", "k: {[a]: 1}", "k: {{ x }}",
	"b: &b {x: 1, w: 2}\nk: {z: 1, x: 3, <<: *b}", "b: &b {x: 1}\nk: {<<: *b, x: 2}",
	"k: {<<: [{x: 1, a: 1}, {x: 2, b: 2}]}", "k: {<<: {x: 1}, <<: {x: 2}}", "k: {<<: 1}", "k: {<<: [1]}",
	"k: {'<<': {a: 1}}", "a: &a {x: 1}\nb: &b {<<: *a, w: 2}\nk: {<<: *b}",
	"a: &a 1\nb: &a 2\nk: *a", "k: *a", "a: &a x\nk: {*a : 1}",
	`{"k": 1e3}`, "# note\n{\"k\": 1e3}", `{"k": 1.0, "a": -0, "k": [true, null, "\u00e9\n"]}`, `{"k": NaN}`,
	"k: a: b", "k: [a", "k:\n\t- a", "\uFEFFk: 1", "k: 1\r\nb: |\r\n  x\r\n",
}

// differentialInputs returns every generated scalar as a value, a tenth of
// them as a key, and the structures.
func differentialInputs() []string {
	var inputs []string
	for i, s := range generatedScalars() {
		inputs = append(inputs, "k: "+s)
		if i%10 == 0 || i < len(seedScalars) {
			inputs = append(inputs, s+": v")
		}
	}
	return append(inputs, structures...)
}
