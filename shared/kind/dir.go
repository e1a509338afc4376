package kind

import (
	"errors"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// Dir holds when the directory exists.
type Dir struct {
	Common
	Attrs
	Recursive bool
	Recurse   bool
}

func (*Dir) Kind() string { return "dir" }

func (d *Dir) Options() option.Set {
	return pathOptions(&d.Common, "The directory. Missing parents are created.", attrOptions(&d.Attrs),
		option.Set{recurseOption(&d.Recurse), recursiveOption(&d.Recursive)})
}

func (d *Dir) check() error {
	if d.Recursive && d.Wanted() {
		return fault("recursive", "only applies to a removal; {set recurse} for the mode and owners of what is inside")
	}
	return errors.Join(checkPath(d.Path), checkMode("mode", d.Mode))
}
