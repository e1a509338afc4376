package lint

import "slices"

// A Severity says how likely a finding is to be a defect.
type Severity string

// The severities. Their names are SARIF's levels.
const (
	// Error is a value that a known consumer refuses, or reads as something
	// that was evidently not meant.
	Error Severity = "error"
	// Warning is a value that changes, where the intent or the consumer is in doubt.
	Warning Severity = "warning"
	// Note is a matter of style: the value most likely works as it is.
	Note Severity = "note"
)

var rising = []Severity{Note, Warning, Error}

// AtLeast reports whether s is as severe as other, or more. A name that is
// no severity ranks below them all.
func (s Severity) AtLeast(other Severity) bool {
	return slices.Index(rising, s) >= slices.Index(rising, other)
}
