// Package spec is what a kind tells the registry, and through it the planner.
package spec

import (
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/action"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/part"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/text"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// An Extent is how much of a path a kind owns.
type Extent int

const (
	// Nothing is for a kind that is not about a path.
	Nothing Extent = iota
	// Attributes are the mode and the owners.
	Attributes
	// APart is some of a file's content.
	APart
	// TheWhole is all that the path holds.
	TheWhole
	// ATree is the whole of a directory, and of each member under it.
	ATree
)

// A Kind is an entry of the registry.
type Kind struct {
	kind.Definition
	// New returns an empty spec. One from outside package kind embeds kind.Common,
	// and has a method Check() error for what its options alone cannot report.
	New func() kind.Spec

	Owns Extent
	// Actor is all that a kind needs which owns Nothing. It is given the specs
	// that the actor will be asked to apply, so that it can look at them together.
	Actor func([]kind.Spec) action.Actor

	// Type is what must stand at the path, or Missing if anything may.
	Type fsys.Type
	// Want says what a spec asks of its path. It reads no disk.
	Want func(kind.Spec) (Want, error)

	// Recall is for a kind that owns a part. It rebuilds the editor of a claim,
	// taking the text from file, or returns nil if the claimed text is not there.
	// The editor of an absent claim needs no text.
	Recall func(state.Claim, *part.File) (part.Editor, error)
	// NamedByText says that claims on the same text are one claim, whatever their keys.
	NamedByText bool
	// Parents is for a kind whose parts nest. It returns the keys of the parts
	// that hold a claim's, with which it conflicts.
	Parents func(state.Claim) []string
}

// A Want is what a spec asks of its path, in terms that serve every kind.
type Want struct {
	// Type is Missing if anything may stand at the path.
	Type fsys.Type
	kind.Attrs
	kind.Write
	// Create makes a missing path, and CreateOnly leaves the content of any other.
	Create, CreateOnly bool
	// NoFollow makes a symlink at the path the subject, not a way to it.
	NoFollow bool
	// Force lets a path of another type be replaced or removed.
	Force bool
	// Recursive lets a removal take a directory's contents, and Recurse sets
	// Attrs on them.
	Recursive, Recurse bool

	// At most one of Content, Source and Editor is set.
	Content func() []byte
	Source  string
	Editor  part.Editor
	// Tree is set if Source is a directory.
	Tree *Tree
}

// A Tree says how a directory mirrors its source. Want.Mode is for its files.
type Tree struct {
	DirMode kind.Perm
	Exclude []string
	// PurgeAll lets Purge empty a directory that was never managed.
	Purge, PurgeAll bool
	// Root says whether a root that exists gets the attributes. If it is nil, it
	// does, with a warning.
	Root *bool
}

// WantPart returns what a kind wants that owns a part of a file.
func WantPart(p *kind.Part, editor part.Editor) Want {
	return Want{Type: fsys.File, Attrs: p.Attrs, Write: p.Write, Create: IsOn(p.Create), Editor: editor}
}

// PlaceOf returns where a says that text belongs.
func PlaceOf(a kind.Anchors) text.Place {
	return text.Place{Section: a.Section, After: a.InsertAfter, Before: a.InsertBefore, FirstMatch: a.FirstMatch}
}

// IsOn reports whether a switch that is true by default is on.
func IsOn(value *bool) bool { return value == nil || *value }
