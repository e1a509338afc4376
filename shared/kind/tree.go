package kind

import (
	"errors"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// Tree holds when the directory mirrors Source. Its Mode applies to files.
type Tree struct {
	Common
	Attrs
	Write
	Source    string
	DirMode   Perm
	Purge     bool
	Exclude   []string
	Recursive bool
	Force     bool
	// SetRoot says whether a Path that exists gets DirMode and the owners. If it
	// is nil, it does, with a warning.
	SetRoot *bool
}

func (*Tree) Kind() string { return "tree" }

func (t *Tree) Options() option.Set {
	attrs := attrOptions(&t.Attrs)
	attrs[0].Doc = "The mode of each file, or `preserve` for that of its source. Without it, an existing file keeps its own, and a new one gets its source's, less the umask."
	return pathOptions(&t.Common, "The directory that mirrors `source`.", option.Set{
		{Name: "source", Aliases: []string{"src"}, Field: &t.Source, Doc: "The directory to mirror. Symlinks in it are copied as symlinks."},
		{Name: "purge", Field: &t.Purge, Doc: "Remove what `source` does not have."},
		{Name: "force", Field: &t.Force, Doc: "Let `purge` empty a directory that has never been managed and has no file in common with `source`."},
		{Name: "exclude", Field: &t.Exclude,
			Doc: "Glob patterns for what is neither copied nor purged. One with no `/` matches a name at any depth; `**` crosses directories."},
		{Name: "dir_mode", Field: &t.DirMode, Doc: "The mode of each directory, or `preserve` for that of its source."},
		{Name: "set_root", Field: &t.SetRoot,
			Doc: "Whether `path` itself gets `dir_mode` and the owners when it exists already. If this is not given, it does, with a warning."},
		recursiveOption(&t.Recursive),
	}, attrs, writeOptions(&t.Write))
}

func (t *Tree) check() error {
	errs := []error{
		checkPath(t.Path), need(&t.Common, "source", t.Source != ""),
		checkModeOfCopy("mode", t.Mode), checkModeOfCopy("dir_mode", t.DirMode), checkWrite(&t.Write),
	}
	if t.Force && !t.Purge {
		errs = append(errs, fault("force", "only applies to {purge}; content that differs is always replaced"))
	}
	for _, pattern := range t.Exclude {
		if !doublestar.ValidatePattern(pattern) {
			errs = append(errs, option.Errorf("exclude", "%q is not a glob pattern", pattern))
		}
	}
	return errors.Join(errs...)
}
