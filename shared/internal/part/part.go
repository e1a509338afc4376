// Package part is the contract of a resource that owns a part of a file.
package part

import "github.com/ensure-suite/terraform-provider-ensure/shared/state"

// An Editor is one resource's edit. It is pure: bytes in, bytes out.
type Editor interface {
	// Claim returns the kind, key, scope, digest and options to record.
	Claim() state.Claim
	// Put returns an edit whose Content is the given bytes when the part holds.
	Put(content []byte) (Edit, error)
	Remove(content []byte) (Edit, error)
	// Undo takes out a part that holds, and puts back an Edit's Original, if any.
	Undo(content, original []byte) ([]byte, error)
	// Current returns the text that stands in the part's place, or nil.
	Current(content []byte) ([]byte, error)
}

// An Edit is a file's next content, and what to say of it.
type Edit struct {
	Content []byte
	// Original is what Undo needs. It is nil if the part was added.
	Original []byte
	// Detail says what was done, if anything was.
	Detail   string
	Warning  string
	Matches  int
	Replaced []string
}
