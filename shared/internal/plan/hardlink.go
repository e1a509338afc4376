package plan

import (
	"fmt"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// weighOtherNames weighs the claims on the other hard links of a file, which
// change along with it.
func (p *planner) weighOtherNames(t *target) *Fault {
	if t.Before.Type != fsys.File || t.Info.Links < 2 || !t.After.Exists() || !t.Changed() {
		return nil
	}
	isTwin := func(info fsys.Info) bool { return info.Dev == t.Info.Dev && info.Inode == t.Info.Inode }
	for _, other := range p.order {
		if other != t && len(other.steps) > 0 && isTwin(other.Info) {
			return &Fault{t.culprit().index, fmt.Errorf("%s and %s are hard links to one file; use one name for it", t.Path, other.Path)}
		}
	}
	for entry := range p.State.Under("/") {
		if info, _ := fsys.Lstat(entry.Path); entry.Path == t.Path || !isTwin(info) {
			continue
		}
		// The node is outside the view, so nothing is written for it.
		twin := p.target(&view.Node{Path: entry.Path, Before: t.Before, After: t.After})
		twin.steps = t.steps
		var kept []state.Claim
		for _, old := range twin.claims {
			if stays, fault := p.weigh(twin, &old); fault != nil {
				return fault
			} else if stays {
				kept = append(kept, old)
			}
		}
		twin.claims, twin.steps = kept, nil
	}
	return nil
}
