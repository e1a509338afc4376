package host

import (
	"encoding/base64"
	"errors"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// withheld stands in the state for text that an import did not copy.
const withheld = "(not read by import)"

var errWithheld = errors.New("the import did not read the text, and ignore_changes hides the configured text; " +
	"apply once without ignore_changes, or import again with sensitive = false in the ID")

// options returns the kind's options among v, with the write-only value in
// its twin's place. Unknown values are left out.
func (d definition) options(v values) map[string]any {
	options := map[string]any{}
	for _, o := range offered(kind.New(d.name)) {
		if value := v.get(o.Name); value != nil {
			options[o.Name] = value
		}
	}
	if v.has(d.writeOnly()) {
		options[d.text], options["sensitive"] = v.get(d.writeOnly()), true
	}
	// An import sets both, and so does a configuration generated from it.
	if text, ok := options["content"].(string); ok && options["content_base64"] == base64.StdEncoding.EncodeToString([]byte(text)) {
		delete(options, "content_base64")
	}
	return options
}

func (d definition) decode(v values, options map[string]any) (kind.Spec, error) {
	spec := kind.New(d.name)
	if custom, ok := spec.(*kind.Custom); ok && v.known("kind") {
		custom.Name = v.text("kind")
	}
	return spec, spec.Options().Decode(options)
}

// spec returns what v asks for. All of v must be known.
func (d definition) spec(v values) (kind.Spec, error) {
	if d.holdsWithheld(v) {
		return nil, &option.Error{Option: d.text, Err: errWithheld}
	}
	spec, err := d.decode(v, d.options(v))
	if err != nil {
		return nil, err
	}
	return spec, kind.Validate(spec)
}

func (d definition) holdsWithheld(v values) bool {
	return slices.ContainsFunc(d.textAttributes(), func(name string) bool { return v.text(name) == withheld })
}

// locator returns a spec that says where to look and wants nothing.
func (d definition) locator(v values) (kind.Spec, error) {
	options := d.options(v)
	options["state"] = kind.Forgotten
	delete(options, "content")
	delete(options, "content_base64")
	return d.decode(v, options)
}

// pathLocator looks at the path alone, and reads no text.
func (d definition) pathLocator(path string) kind.Spec {
	common := kind.Common{Path: path, State: kind.Forgotten}
	if d.name == "link" {
		return &kind.Link{Common: common}
	}
	return &kind.Mode{Common: common}
}
