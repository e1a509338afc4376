// Package part is the contract of a kind that owns a part of a file.
package part

import "github.com/ensure-suite/terraform-provider-ensure/shared/state"

// An Editor is one resource's edit. It is pure: it works on a File, never on
// the disk. A method that fails leaves the File as it was.
type Editor interface {
	// Claim returns the key, scope, digest and options to record. It may look at
	// the file to name the scope, and does not fail if that cannot be read.
	Claim(*File) state.Claim
	// Put makes the part hold, and Remove takes it out.
	Put(*File) (Edit, error)
	Remove(*File) (Edit, error)
	// Check says what Put would have to mend, as the end of a sentence such as
	// Missing, or "" if the part holds.
	Check(*File) (string, error)
	// Removes reports whether Remove would change anything.
	Removes(*File) (bool, error)
	// Revert takes out a part that holds, and puts back an Edit's Original, if
	// that is not nil. Made is the Edit's too.
	Revert(f *File, original []byte, made string) error
	// Current returns the text that stands in the part's place, or nil.
	Current(*File) ([]byte, error)
}

// Missing is what Check says of a part whose text is not there.
const Missing = "is missing or changed"

// An Overlapper is an Editor that can be about the same text as a claim of its
// kind and scope that has another key.
type Overlapper interface {
	Overlaps(state.Claim) bool
}

// A Labeller is an Editor whose key may tell a person nothing.
type Labeller interface {
	// Label returns enough of the text to recognise it, or "" if the key will do.
	// It is not asked of a secret. Private says that not everyone may read the file.
	Label(private bool) string
}

// An Edit says what an Editor did.
type Edit struct {
	Changed bool
	// Original is what Revert needs. It is nil if the part was added.
	Original []byte
	// Made names what was added to hold the part, such as a section, for Revert to
	// take out if it is then empty. It is recorded in clear.
	Made string
	// Detail says what was done, if anything was.
	Detail string
	// Warning may wrap an option.Advice.
	Warning  error
	Matches  int
	Replaced []string
}
