// Package structured edits single keys of INI, JSON, YAML and TOML text, and
// keeps every other byte.
//
// A format's parser gives a tree of nodes that know their place in the text.
// An edit changes only the tree. When the bytes are asked for, the pending
// edits become splices, and the result is parsed and compared with the tree.
// So many edits cost two parses, and one that would change anything else fails.
package structured

import (
	"path/filepath"
	"slices"
	"strings"
)

// The names of the formats.
const (
	INI  = "ini"
	JSON = "json"
	YAML = "yaml"
	TOML = "toml"
)

// A Format says how a file is read.
type Format struct {
	Name string
	// Dialect names the program whose rules an INI file follows. It is empty
	// when that is not known.
	Dialect string
}

// Detect returns the format of the file at path. A name, if given, overrides
// the extension. The result has no Name if the path does not tell.
func Detect(path, name string) Format {
	dialect := dialectOf(path)
	if name == "" {
		switch extension := strings.ToLower(filepath.Ext(path)); {
		case slices.Contains([]string{".json", ".yaml", ".toml", ".ini"}, extension):
			name = extension[1:]
		case extension == ".yml":
			name = YAML
		case dialect != "" || extension == ".repo" || extension == ".desktop" || filepath.Base(path) == "ansible.cfg":
			name = INI
		}
	}
	if name != INI {
		dialect = ""
	}
	return Format{name, dialect}
}

// A layout is one text as a format has read it. It spells edits in the style of
// that text, with \n for every line end.
type layout interface {
	// replace returns the edit that gives an entry of parent another value.
	replace(key Key, parent, old, value *node) (splice, error)
	// add returns the edits that append fresh entries to the mapping at key.
	add(key Key, parent *node, entries []*node) []splice
	// remove returns the edits that take out the entries that are marked as
	// removed. If none is left, empty spells the mapping.
	remove(parent *node, empty string) []splice
	// extent returns all the text that a change to an entry's value may touch.
	extent(parent, entry *node) (span, error)
}

func (f Format) parse(s source) (layout, *node, error) {
	switch f.Name {
	case JSON:
		return parseJSON(s)
	case YAML:
		return parseYAML(s)
	case TOML:
		return parseTOML(s)
	}
	return parseINI(s, dialects[f.Dialect])
}

// CheckValue says why no file of this format can hold a value that Normalize
// returned. The error does not quote the value.
func (f Format) CheckValue(value any) error {
	switch f.Name {
	case TOML:
		return checkTOMLValue(value)
	case INI:
		return dialects[f.Dialect].checkValue(value)
	}
	return nil
}
