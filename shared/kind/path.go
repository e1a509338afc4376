package kind

import (
	"encoding/base64"
	"errors"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// Dir holds when the directory exists.
type Dir struct {
	Common
	Attrs
	Recursive bool
}

func (*Dir) Kind() string { return "dir" }

func (d *Dir) Options() option.Set {
	return d.Common.options("The directory. Missing parents are created.", d.Attrs.options(), option.Set{recursive(&d.Recursive)})
}

func (d *Dir) check() error {
	if d.Recursive && d.Wanted() {
		return option.Errorf("recursive", "only applies to a removal; modes and owners are never set recursively")
	}
	return d.Mode.check("mode")
}

func recursive(field *bool) option.Option {
	return option.Option{Name: "recursive", Field: field,
		Doc: "When removing, remove a directory that is not empty. Symlinks and mounts inside it are never crossed."}
}

// File holds when the file has exactly these bytes. It has one of Content,
// ContentBase64 and Source.
type File struct {
	Common
	Attrs
	Write
	Content       *string
	ContentBase64 *string
	Source        string
}

func (*File) Kind() string { return "file" }

func (f *File) Options() option.Set {
	return f.Common.options("The file. Missing parents are created, and a symlink is followed.", option.Set{
		{Name: "content", Field: &f.Content, Doc: "The file's text."},
		{Name: "content_base64", Field: &f.ContentBase64, Doc: "The file's bytes, in base64."},
		{Name: "source", Aliases: []string{"src"}, Field: &f.Source, Doc: "A file to copy the bytes from."},
	}, f.Attrs.options(), f.Write.options())
}

// Bytes returns what Content or ContentBase64 holds.
func (f *File) Bytes() ([]byte, error) {
	switch {
	case f.Content != nil:
		return []byte(*f.Content), nil
	case f.ContentBase64 == nil:
		return nil, nil
	}
	data, err := base64.StdEncoding.DecodeString(*f.ContentBase64)
	if err != nil {
		return nil, &option.Error{Option: "content_base64", Err: err}
	}
	return data, nil
}

func (f *File) check() error {
	_, err := f.Bytes()
	if given := count(f.Content != nil, f.ContentBase64 != nil, f.Source != ""); given > 1 || given == 0 && f.Wanted() {
		err = option.Errorf("content", "%w", option.Advice("give exactly one of {content}, {content_base64} and {source}"))
	}
	return errors.Join(err, f.Mode.check("mode"), f.Write.check())
}

// Mode holds when an existing path has these attributes.
type Mode struct {
	Common
	Attrs
}

func (*Mode) Kind() string { return "mode" }

func (m *Mode) Options() option.Set {
	return m.Common.options("An existing file or directory. A symlink is followed.", m.Attrs.options())
}

func (m *Mode) check() error {
	if m.Wanted() && m.Attrs == (Attrs{}) {
		return option.Errorf("mode", "%w", option.Advice("give at least one of {mode}, {owner} and {group}"))
	}
	return m.Mode.check("mode")
}

// Link holds when the symlink points at Target.
type Link struct {
	Common
	Target string
	Owner  string
	Group  string
}

func (*Link) Kind() string { return "link" }

func (l *Link) Options() option.Set {
	return l.options("The symlink. Missing parents are created.", option.Set{
		{Name: "target", Aliases: []string{"src"}, Field: &l.Target, Doc: "What the link points at, exactly as it is to be stored. It need not exist."},
		{Name: "owner", Field: &l.Owner, Doc: "The name or number of the link's own owner."},
		{Name: "group", Field: &l.Group, Doc: "The name or number of the link's own group."},
	})
}

func (l *Link) check() error { return requiredWhenWanted(&l.Common, "target", l.Target != "") }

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
}

func (*Tree) Kind() string { return "tree" }

func (t *Tree) Options() option.Set {
	attrs := t.Attrs.options()
	attrs[0].Doc = "The mode of each file. Without it, an existing file keeps its own, and a new one gets its source's, less the umask."
	return t.Common.options("The directory that mirrors `source`.", option.Set{
		{Name: "source", Aliases: []string{"src"}, Field: &t.Source, Doc: "The directory to mirror. Symlinks in it are copied as symlinks."},
		{Name: "purge", Field: &t.Purge, Doc: "Remove what `source` does not have."},
		{Name: "exclude", Field: &t.Exclude,
			Doc: "Glob patterns for what is neither copied nor purged. One with no `/` matches a name at any depth; `**` crosses directories."},
		{Name: "dir_mode", Field: &t.DirMode, Doc: "The mode of each directory, `path` included."},
		recursive(&t.Recursive),
	}, attrs, t.Write.options())
}

func (t *Tree) check() error {
	errs := []error{requiredWhenWanted(&t.Common, "source", t.Source != ""), t.Mode.check("mode"), t.DirMode.check("dir_mode"), t.Write.check()}
	for _, pattern := range t.Exclude {
		if !doublestar.ValidatePattern(pattern) {
			errs = append(errs, option.Errorf("exclude", "%q is not a glob pattern", pattern))
		}
	}
	return errors.Join(errs...)
}

func requiredWhenWanted(c *Common, name string, given bool) error {
	if c.Wanted() && !given {
		return option.Errorf(name, "is required, and must not be empty")
	}
	return nil
}

func count(conditions ...bool) (n int) {
	for _, condition := range conditions {
		if condition {
			n++
		}
	}
	return n
}
