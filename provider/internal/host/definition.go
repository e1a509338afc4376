package host

import (
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// A definition is all that tells one resource type from another.
type definition struct {
	kind.Definition
	// offered are the kind's options, less those that serve removal, which is
	// destroy's job. Their fields only tell their types.
	offered option.Set
}

const customKind = "custom"

// definitions returns the registry's kinds, and the one that stands for plugins.
func definitions() (all []definition) {
	custom := kind.Definition{Name: customKind, Identity: []string{"kind", "key"},
		Summary: "Ensure that a setting in a file has a value, through the program `ensure-kind-KIND` from the provider's `plugin_dirs`"}
	for _, d := range append(kind.Definitions(), custom) {
		offered := slices.DeleteFunc(kind.New(d.Name).Options(), func(o option.Option) bool {
			return o.Name == "state" || o.Name == "recursive" || d.Name == "file" && o.Name == "force"
		})
		all = append(all, definition{d, offered})
	}
	return all
}

func (d definition) offers(name string) bool {
	return slices.ContainsFunc(d.offered, func(o option.Option) bool { return o.Name == name })
}

// hasPath is false for a kind such as a service, which has a name instead.
func (d definition) hasPath() bool { return d.offers("path") }

// subject returns the attribute that says what a resource is about.
func (d definition) subject() string {
	if d.hasPath() {
		return "path"
	}
	return "name"
}

// label names a resource in messages.
func (d definition) label(v tfvalue.Object) string { return v.Text(d.subject()) }

// part lists what identifies a resource besides its host and subject. The first
// may follow the path in an import ID.
func (d definition) part() []string {
	return slices.DeleteFunc(slices.Clone(d.Identity), func(name string) bool { return name == d.subject() })
}

// writeOnly returns the name of the write-only twin of the text, or "".
func (d definition) writeOnly() string {
	if !d.Secret {
		return ""
	}
	return d.Text + "_wo"
}

// version returns the name of the attribute that pins the write-only value.
func (d definition) version() string { return d.writeOnly() + "_version" }

// textAttributes returns each attribute that can hold the text in clear.
func (d definition) textAttributes() []string {
	switch {
	case d.Text == "":
		return nil
	case d.offers("content_base64"):
		return []string{d.Text, "content_base64"}
	}
	return []string{d.Text}
}

// discovered reports whether an import fills in an attribute without knowing
// if the configuration sets it.
func (d definition) discovered(name string) bool {
	switch name {
	case "mode", "owner", "group":
		return d.Name != "tree"
	case "key":
		return true
	}
	return d.Secret && slices.Contains(d.textAttributes(), name)
}
