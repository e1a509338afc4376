package claim

import (
	"fmt"
	"strconv"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/account"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/perm"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// An Attr is a piece of metadata that a claim can hold or lose on its own.
type Attr string

const (
	Owner Attr = "owner"
	Group Attr = "group"
	Mode  Attr = "mode"
)

// Attrs are in the order in which they are applied.
var Attrs = []Attr{Owner, Group, Mode}

// In returns the field of c that says what it wants of a.
func (a Attr) In(c *state.Claim) *string {
	return pick(a, &c.Owner, &c.Group, &c.Mode)
}

// Before returns the field of o that says what a was.
func (a Attr) Before(o *state.Origin) *string {
	return pick(a, &o.Owner, &o.Group, &o.Mode)
}

// Of returns a's field in attrs.
func (a Attr) Of(attrs *fsys.Attrs) *int {
	return pick(a, &attrs.UID, &attrs.GID, &attrs.Mode)
}

// Format writes a's value in attrs as a claim would.
func (a Attr) Format(attrs fsys.Attrs) string {
	if a == Mode {
		return perm.Format(uint32(attrs.Mode))
	}
	return strconv.Itoa(*a.Of(&attrs))
}

func pick[T any](a Attr, owner, group, mode T) T {
	switch a {
	case Owner:
		return owner
	case Group:
		return group
	}
	return mode
}

// Attributes sets and checks modes and owners. It remembers the accounts that it
// has looked up, and is not for concurrent use.
type Attributes struct{ accounts account.Directory }

// Set returns the attributes of s once a is as wanted. As with chown, a file
// that changes hands loses the bit that would run it as its new owner.
func (x *Attributes) Set(a Attr, wanted string, s view.Snapshot) (attrs fsys.Attrs, err error) {
	attrs = s.Attrs
	switch {
	case wanted == "":
	case a == Owner:
		attrs.UID, err = x.accounts.UID(wanted)
	case a == Group:
		attrs.GID, err = x.accounts.GID(wanted)
	case s.Type != fsys.Link:
		var mode perm.Mode
		mode, err = perm.Parse(wanted)
		attrs.Mode = int(mode.Apply(uint32(s.Mode), s.Type == fsys.Dir))
	}
	if s.Type == fsys.File && a != Mode && attrs != s.Attrs {
		attrs.Mode &^= pick(a, 0o4000, 0o2000, 0)
	}
	return attrs, err
}

// Check says why what c wants of a does not hold in s, or "" if it does.
func (x *Attributes) Check(a Attr, c state.Claim, s view.Snapshot) string {
	wanted := *a.In(&c)
	switch attrs, err := x.Set(a, wanted, s); {
	case err != nil:
		return err.Error()
	case attrs == s.Attrs:
		return ""
	case a == Mode:
		wanted = a.Format(attrs)
	}
	return fmt.Sprintf("%s is %s, not %s", a, a.Format(s.Attrs), wanted)
}
