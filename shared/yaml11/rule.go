package yaml11

// A Rule says why a scalar got its type.
type Rule string

// The rules.
const (
	RuleString      Rule = "string"       // no other rule matched
	RuleQuoted      Rule = "quoted"       // a quoted or block scalar
	RuleTag         Rule = "tag"          // an explicit tag
	RuleNull        Rule = "null"         // ~, null, or nothing at all
	RuleBool        Rule = "bool"         // true, and in YAML 1.1 also yes and on
	RuleDecimal     Rule = "decimal"      // 12, and in some dialects 012 or 1_000
	RuleOctal       Rule = "octal"        // 0300, 0o17
	RuleHex         Rule = "hex"          // 0x1F
	RuleBinary      Rule = "binary"       // 0b101
	RuleBase60      Rule = "base60"       // 3:25:45, 1:30.5
	RuleFloat       Rule = "float"        // 1.5
	RuleExponent    Rule = "exponent"     // 1.0e+3, and in some dialects 1e3
	RuleInfinity    Rule = "infinity"     // .inf
	RuleNaN         Rule = "nan"          // .nan
	RuleTimestamp   Rule = "timestamp"    // 2001-12-14
	RuleReservedKey Rule = "reserved-key" // << and =
)

var reasons = map[Rule]string{
	RuleString:      "no rule for another type matches",
	RuleQuoted:      "quoted and block scalars are strings",
	RuleTag:         "the tag sets the type",
	RuleNull:        "~, null and an empty value are null",
	RuleBool:        "the word is one of this dialect's booleans",
	RuleDecimal:     "the digits are read in base 10",
	RuleOctal:       "a leading 0 or 0o means base 8",
	RuleHex:         "a leading 0x means base 16",
	RuleBinary:      "a leading 0b means base 2",
	RuleBase60:      "digits between colons are read in base 60",
	RuleFloat:       "digits with one point are a number",
	RuleExponent:    "an e between digits is a power of ten",
	RuleInfinity:    ".inf is infinity",
	RuleNaN:         `.nan is "not a number"`,
	RuleTimestamp:   "year-month-day is a date",
	RuleReservedKey: "YAML 1.1 reserves << and = as special keys",
}

// Reason describes the rule in a short clause.
func (r Rule) Reason() string { return reasons[r] }
