package kind

import (
	"errors"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// Link holds when the symlink points at Target.
type Link struct {
	Common
	Target string
	Owner  string
	Group  string
	Force  bool
}

func (*Link) Kind() string { return "link" }

func (l *Link) Options() option.Set {
	return pathOptions(&l.Common, "The symlink. Missing parents are created.", option.Set{
		{Name: "target", Aliases: []string{"src"}, Field: &l.Target, Doc: "What the link points at, exactly as it is to be stored. It need not exist."},
		{Name: "owner", Field: &l.Owner, Doc: "The name or number of the link's own owner."},
		{Name: "group", Field: &l.Group, Doc: "The name or number of the link's own group."},
		{Name: "force", Field: &l.Force, Doc: "Replace a file that stands at the path."},
	})
}

func (l *Link) check() error {
	return errors.Join(checkFilePath(l.Path), need(&l.Common, "target", l.Target != ""))
}
