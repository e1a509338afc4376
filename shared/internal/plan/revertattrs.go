package plan

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// restoreAllAttrs gives a restored file the attributes that it had, so that no
// one can read the original who could not before.
func (p *planner) restoreAllAttrs(t *target, c state.Claim) (err error) {
	for _, attr := range claim.Attrs {
		t.After.Attrs, err = p.attributes.Set(attr, *attr.Before(c.Origin), t.After)
		if err != nil {
			return err
		}
	}
	for _, other := range t.claims {
		for _, attr := range claim.Attrs {
			if other.Manager != c.Manager && p.attributes.Check(attr, other, t.After) != "" {
				return fmt.Errorf("%s claims another %s than the original had", other.Manager, attr)
			}
		}
	}
	return nil
}

// restoreAttrs puts back each attribute that the claim set, that is still as
// it set it, and that no other claim needs.
func (p *planner) restoreAttrs(t *target, c state.Claim) error {
	now := t.After
	for _, attr := range claim.Attrs {
		was := *attr.Before(c.Origin)
		if *attr.In(&c) == "" || was == "" || was == attr.Format(t.After.Attrs) {
			continue
		}
		if reason := p.attributes.Check(attr, c, now); reason != "" {
			p.warn("%s keeps its %s: someone has changed it since (%s)", t.Path, attr, reason)
			continue
		}
		restored := t.After
		var err error
		restored.Attrs, err = p.attributes.Set(attr, was, t.After)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(t.claims, func(other state.Claim) bool { return p.attributes.Check(attr, other, restored) != "" })
		if at < 0 {
			t.After = restored
		} else if manager := t.claims[at].Manager; manager != c.Manager {
			p.warn("%s keeps its %s: %s also claims it", t.Path, attr, manager)
		}
	}
	was, _ := strconv.ParseUint(c.Origin.Mode, 8, 12)
	if t.After.Type == fsys.File && t.After.Attrs != now.Attrs && int(was)&^t.After.Mode&0o6000 != 0 {
		p.warn("%s had mode %s; its setuid or setgid bit is not put back, since the file has been in other hands", t.Path, c.Origin.Mode)
	}
	return nil
}
