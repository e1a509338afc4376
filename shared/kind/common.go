package kind

import (
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// A Spec says what should hold. It comes from New or Decode, or is a pointer to
// one of this package's types.
type Spec interface {
	// Kind is the name that apply files and claims use.
	Kind() string
	Base() *Common
	// Options binds the option names to the spec's fields.
	Options() option.Set
	sealed()
}

// The values of Common.State.
const (
	Present = "present"
	Absent  = "absent"
	// Forgotten drops the claim and leaves the path alone.
	Forgotten = "forgotten"
)

// Common holds the options of every kind.
type Common struct {
	// Path is the name, for a kind that is not about a path.
	Path string
	// State is Present when empty.
	State string
	// Manager is the engine's default when empty.
	Manager  string
	Takeover bool
}

// Base returns c.
func (c *Common) Base() *Common { return c }

// Wanted reports whether the state is Present.
func (c *Common) Wanted() bool { return c.State == "" || c.State == Present }

func (*Common) sealed() {}

// pathOptions returns path, a kind's own options, and the rest of c's.
func pathOptions(c *Common, pathDoc string, own ...option.Set) option.Set {
	path := option.Option{Name: "path", Aliases: []string{"dest"}, Required: true, Field: &c.Path,
		Doc: pathDoc + " A leading `~` is the home directory."}
	return slices.Concat(option.Set{path}, slices.Concat(own...), CommonOptions(c))
}

// CommonOptions binds the options of c that are not about a path.
func CommonOptions(c *Common) option.Set {
	return option.Set{
		{Name: "state", Choices: []string{Present, Absent, Forgotten}, Field: &c.State,
			Doc: "`present` (the default), `absent` to remove, or `forgotten` to drop the claim and leave the path alone."},
		{Name: "manager", Field: &c.Manager,
			Doc: "Who claims this. The default is the tool in use: `terraform`, `ansible` or `cli`."},
		{Name: "takeover", Field: &c.Takeover,
			Doc: "Take a claim from another manager instead of failing."},
	}
}

// checkPath reports a path that can name nothing.
func checkPath(path string) error {
	switch {
	case path == "":
		return option.Errorf("path", "must not be empty")
	case strings.Contains(path, "\x00"):
		return option.Errorf("path", "must not hold a NUL byte")
	}
	return nil
}

// checkFilePath is checkPath for what cannot be a directory.
func checkFilePath(path string) error {
	if strings.HasSuffix(path, "/") {
		return option.Errorf("path", "ends in a slash, as a directory does; add the file's name")
	}
	return checkPath(path)
}

// fault returns an error in the named option, whose text names other options.
func fault(name string, advice option.Advice) error { return &option.Error{Option: name, Err: advice} }

// need reports an option that is missing, unless the spec is about a removal.
func need(c *Common, name string, given bool) error {
	if c.Wanted() && !given {
		return option.Errorf(name, "is required, and must not be empty")
	}
	return nil
}

// recursiveOption binds the option that lets a removal take a directory's contents.
func recursiveOption(field *bool) option.Option {
	return option.Option{Name: "recursive", Field: field,
		Doc: "When removing, remove a directory that is not empty. Symlinks and mounts inside it are never crossed."}
}

// recurseOption binds the option that sets attributes all through a directory.
func recurseOption(field *bool) option.Option {
	return option.Option{Name: "recurse", Field: field,
		Doc: "Also set the mode and owners of all that is inside a directory. A file that nobody may execute stays so. Symlinks and mounts are never crossed."}
}
