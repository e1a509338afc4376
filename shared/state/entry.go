// Package state is the record of what was written on a host, and for whom.
package state

// The values of Entry.Type.
const (
	TypeFile = "file"
	TypeDir  = "dir"
	TypeLink = "link"
)

// An Entry is what is known of one path.
type Entry struct {
	// Path is absolute, with symlinks resolved.
	Path string `json:"path"`
	Type string `json:"type"`
	// SHA256 is the digest of a file after the last operation on it.
	SHA256 string  `json:"sha256"`
	Claims []Claim `json:"claims,omitempty"`
}

// A Claim is one manager's wish for a path, with what is needed to check it
// again. It holds no content and no line text, only their digest.
type Claim struct {
	Manager string `json:"manager"`
	Kind    string `json:"kind"`
	// Key names the part of a file, or the tree that the path belongs to.
	Key string `json:"key,omitempty"`
	// Scope tells equal keys in different regions apart.
	Scope string `json:"scope,omitempty"`
	// Digest is the SHA-256 of the content, the part's text or the link's target.
	Digest    string            `json:"digest,omitempty"`
	Mode      string            `json:"mode,omitempty"`
	Owner     string            `json:"owner,omitempty"`
	Group     string            `json:"group,omitempty"`
	Options   map[string]string `json:"options,omitempty"`
	Sensitive bool              `json:"sensitive,omitempty"`
	// Absent says that the path, or the part, must not be there. Such claims are
	// kept beside the state file, since a reader of version 1 would take them for
	// their opposite.
	Absent bool `json:"absent,omitempty"`
	// Via is the path as it was given, if that leads through a symlink.
	Via string `json:"via,omitempty"`
	// Tokens name the Terraform resource instances that hold the claim.
	Tokens []string `json:"tokens,omitempty"`
	// Origin is kept for a claim with tokens.
	Origin *Origin `json:"origin,omitempty"`
}

// An Origin is how things stood before a claim, for undoing it. If neither
// Added nor Replaced is set, the content was already right.
type Origin struct {
	// Created says that the path itself did not exist.
	Created bool `json:"created,omitempty"`
	// Parents is the topmost directory that was made to hold the path.
	Parents string `json:"parents,omitempty"`
	// Added says that what the claim owns, a path or a part, was not there.
	Added bool `json:"added,omitempty"`
	// Replaced says that something else stood there. Saved then names the copy
	// of it among the originals, if one was made.
	Replaced bool   `json:"replaced,omitempty"`
	Saved    string `json:"saved,omitempty"`
	// Mode, Owner and Group are those of a path that existed, as numbers.
	Mode  string `json:"mode,omitempty"`
	Owner string `json:"owner,omitempty"`
	Group string `json:"group,omitempty"`
}
