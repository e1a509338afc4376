// Package keyword tells from the English words of a key what its value is.
package keyword

import (
	"slices"
	"strings"
	"unicode"
)

// A List holds words in lower case and in the singular.
type List []string

// The lists, named for what they say of a value.
var (
	// Text is text even when it is all digits.
	Text = List(strings.Fields(`version ver release tag rev revision commit sha hash checksum digest branch
		uuid account name title description password passwd pass secret token pin zip zipcode postcode phone mobile`))
	// Identifier is text to some programs and a number to others.
	Identifier = List(strings.Fields(`id ref serial label code`))
	Place      = List(strings.Fields(`country countries region province locale lang language code tld`))
	Choice     = List(strings.Fields(`answer choice option state mode policy type value`))
	Mode       = List(strings.Fields(`mode umask perm permission`))
	Duration   = List(strings.Fields(`timeout delay interval duration second`))
	Quantity   = List(strings.Fields(`replica port count size byte retries weight ratio rate factor threshold
		percent percentage fraction scale multiplier probability price cost amount cpu memory storage
		limit min max minimum maximum latitude longitude lat lon`))
	Switch = List(strings.Fields(`enable enabled disable disabled use allow is has with without no skip force
		create update upgrade install remove delete manage set check verify validate require required
		ignore show hide include generate keep auto append gather become override debug when`))
)

// MayBeText reports whether the key names text or an identifier.
func MayBeText(key string) bool { return Text.Ends(key) || Identifier.Ends(key) }

// IsAmount reports whether the key names a quantity or a duration.
func IsAmount(key string) bool { return Quantity.Ends(key) || Duration.Ends(key) }

// In reports whether any word of the key is in the list.
func (l List) In(key string) bool {
	return slices.ContainsFunc(Split(key), func(word string) bool { return slices.Contains(l, word) })
}

// Ends reports whether the key's last word, or its singular, is in the list.
func (l List) Ends(key string) bool {
	words := Split(key)
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	return slices.Contains(l, last) || slices.Contains(l, strings.TrimSuffix(last, "s"))
}

// Split splits snake_case, kebab-case and camelCase, into lower case.
func Split(key string) []string {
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
