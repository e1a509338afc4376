package kind

import (
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/catalog"
)

// A Definition is what the fronts need to offer a kind. With the spec's options
// it gives the command, the Terraform resource, the Ansible module and their docs.
type Definition struct {
	Name string
	// Summary is one line with no full stop, such as "Ensure that a directory exists".
	Summary string
	// Details are paragraphs, with code in backticks.
	Details []string
	// Usage shows the command's arguments, such as "FILE [LINE]", and Arguments
	// names the option that each gives.
	Usage     string
	Arguments []string
	// Examples are command lines.
	Examples []string
	// Text is the option whose value stands on the disk, if one does. Secret says
	// that it may be a secret, and so can be piped, or be write-only.
	Text   string
	Secret bool
	// OneLine says that the line end after piped text is no part of it.
	OneLine bool
	// Needs lists the options that are required except in a removal.
	Needs []string
	// Identity lists what tells the resource from others on its path.
	Identity []string
	// Effects is for a kind that has a name in place of a path. It lists, as verbs,
	// what the kind may do that none of its options shows, such as "restart".
	Effects []string
	// Prints says that the kind runs a program, whose output is in its result.
	Prints bool
}

// Definitions returns the kinds that are built into the program's engine: none,
// if it does not import package engine. Their lists must not be changed.
func Definitions() (definitions []Definition) {
	for _, entry := range catalog.Entries {
		definitions = append(definitions, entry.Definition.(Definition))
	}
	return definitions
}

// ownSpecs can be made and validated by a program that has no engine.
func ownSpecs() []Spec { return []Spec{&Dir{}, &File{}, &Line{}, &Mode{}, &Block{}, &Link{}, &Tree{}} }

// Names returns the built-in kinds.
func Names() (names []string) {
	for _, spec := range ownSpecs() {
		names = append(names, spec.Kind())
	}
	for _, d := range Definitions() {
		if !slices.Contains(names, d.Name) {
			names = append(names, d.Name)
		}
	}
	return names
}

// New returns an empty spec. Any name but a built-in one gives a *Custom.
func New(name string) Spec {
	for _, entry := range catalog.Entries {
		if entry.Definition.(Definition).Name == name {
			return entry.New.(func() Spec)()
		}
	}
	for _, spec := range ownSpecs() {
		if spec.Kind() == name {
			return spec
		}
	}
	return &Custom{Name: name}
}
