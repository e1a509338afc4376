package host

import "slices"

// A definition is all that tells one resource type from another.
type definition struct {
	// name is the kind, and the resource type without its prefix.
	name string
	doc  string
	// text is the attribute whose value stands on the disk.
	text string
	// secret says that text has a write-only twin.
	secret bool
	// required lists options that the kind needs unless it is removing.
	required []string
	// part lists what identifies the resource besides its host and path. The
	// first may follow the path in an import ID.
	part []string
}

var definitions = []definition{
	{name: "dir", doc: "A directory. Destroy removes it only when it is empty."},
	{name: "file", text: "content", secret: true,
		doc: "A file with exactly these bytes, replaced atomically. Give one of `content`, `content_base64`, `content_wo` and `source`."},
	{name: "line", text: "line", secret: true, part: []string{"key"},
		doc: "One line in a file that others may edit too. Give `line` or `line_wo`."},
	{name: "mode", doc: "The mode, owner or group of a path that something else creates."},
	{name: "block", text: "content", secret: true, part: []string{"name"},
		doc: "Text between two marker lines, in a file that others may edit too. Give `content` or `content_wo`."},
	{name: "link", text: "target", required: []string{"target"}, doc: "A symbolic link."},
	{name: "tree", required: []string{"source"},
		doc: "A directory that mirrors a local one, as a single resource. No file's content enters the plan or Terraform's state."},
	{name: "custom", part: []string{"kind", "key"},
		doc: "A setting in a file, edited by the program `ensure-kind-KIND` from the provider's `plugin_dirs`."},
}

// writeOnly returns the name of the write-only attribute, or "".
func (d definition) writeOnly() string {
	if !d.secret {
		return ""
	}
	return d.text + "_wo"
}

// version returns the name of the attribute that pins the write-only value.
func (d definition) version() string { return d.writeOnly() + "_version" }

// textAttributes returns each attribute that can hold the text in clear.
func (d definition) textAttributes() []string {
	switch {
	case d.name == "file":
		return []string{"content", "content_base64"}
	case d.text == "":
		return nil
	}
	return []string{d.text}
}

// discovered reports whether an import fills in an attribute without knowing
// if the configuration sets it.
func (d definition) discovered(name string) bool {
	switch name {
	case "mode", "owner", "group":
		return d.name != "tree"
	case "key":
		return true
	}
	return d.secret && slices.Contains(d.textAttributes(), name)
}
