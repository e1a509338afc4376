package kind

import (
	"errors"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// Mode holds when an existing path has these attributes.
type Mode struct {
	Common
	Attrs
	// Follow is true when nil.
	Follow  *bool
	Recurse bool
}

func (*Mode) Kind() string { return "mode" }

func (m *Mode) Options() option.Set {
	return pathOptions(&m.Common, "An existing file or directory.", attrOptions(&m.Attrs), option.Set{
		recurseOption(&m.Recurse),
		{Name: "follow", Field: &m.Follow, Doc: "Follow a symlink at the path. True by default; when false, the link itself gets the owners, and has no mode."},
	})
}

func (m *Mode) check() error {
	err := checkMode("mode", m.Mode)
	if m.Wanted() && m.Attrs == (Attrs{}) {
		err = fault("mode", "give at least one of {mode}, {owner} and {group}")
	}
	return errors.Join(checkPath(m.Path), err)
}
