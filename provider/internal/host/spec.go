package host

import (
	"encoding/base64"

	"github.com/ensure-suite/terraform-provider-ensure/provider/internal/tfvalue"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// options returns the kind's options among v, with the write-only value in
// its twin's place. Unknown values are left out.
func (d definition) options(v tfvalue.Object) map[string]any {
	options := map[string]any{}
	for _, o := range d.offered {
		if value := v.Get(o.Name); value != nil {
			options[o.Name] = value
		}
	}
	if v.Has(d.writeOnly()) {
		options[d.Text], options["sensitive"] = v.Get(d.writeOnly()), true
	}
	// An import sets both, and so does a configuration generated from it.
	if text, ok := options["content"].(string); ok && options["content_base64"] == base64.StdEncoding.EncodeToString([]byte(text)) {
		delete(options, "content_base64")
	}
	return options
}

func (d definition) decode(v tfvalue.Object, options map[string]any) (kind.Spec, error) {
	spec := kind.New(d.Name)
	if custom, ok := spec.(*kind.Custom); ok && v.Known("kind") {
		custom.Name = v.Text("kind")
	}
	return spec, spec.Options().Decode(options)
}

// spec returns what v asks for. All of v must be known.
func (d definition) spec(v tfvalue.Object) (kind.Spec, error) {
	spec, err := d.decode(v, d.options(v))
	if err != nil {
		return nil, err
	}
	return spec, kind.Validate(spec)
}

// locator returns a spec that says where to look and wants nothing.
func (d definition) locator(v tfvalue.Object) (kind.Spec, error) {
	options := d.options(v)
	options["state"] = kind.Forgotten
	if d.Name != "line" { // whose text gives its key
		for _, name := range d.textAttributes() {
			delete(options, name)
		}
	}
	return d.decode(v, options)
}

// locatorOf looks at what a path leads to, and reads no text.
func locatorOf(path string) kind.Spec {
	return &kind.Mode{Common: kind.Common{Path: path, State: kind.Forgotten}}
}
