package plan

import (
	"fmt"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// hardLinks holds the names of each file that has several.
type hardLinks struct {
	inRequest, recorded map[fsys.ID][]string
}

func (p *planner) hardLinks() *hardLinks {
	if p.names != nil {
		return p.names
	}
	p.names = &hardLinks{map[fsys.ID][]string{}, map[fsys.ID][]string{}}
	note := func(names map[fsys.ID][]string, path string, info fsys.Info) {
		if info.Type == fsys.File && info.Links > 1 {
			names[info.ID] = append(names[info.ID], path)
		}
	}
	for _, t := range p.order {
		if len(t.steps) > 0 && !commit.IsHidden(t.Path) {
			note(p.names.inRequest, t.Path, t.Info)
		}
	}
	for entry := range p.State.Under("/") {
		info, _ := fsys.Lstat(entry.Path)
		note(p.names.recorded, entry.Path, info)
	}
	return p.names
}

// reviewOtherNames reviews the claims on the other hard links of a file, which
// change along with it.
func (p *planner) reviewOtherNames(t *target) *Fault {
	if t.Before.Type != fsys.File || t.Info.Links < 2 || t.After.Type != fsys.File || !t.Changed() {
		return nil
	}
	for _, path := range p.hardLinks().inRequest[t.Info.ID] {
		if path != t.Path {
			return &Fault{t.lastWriter().index, fmt.Errorf("%s and %s are hard links to one file; use one name for it", t.Path, path)}
		}
	}
	for _, path := range p.hardLinks().recorded[t.Info.ID] {
		if path == t.Path {
			continue
		}
		// The node is outside the view, so nothing is written for it.
		twin := p.target(&view.Node{Path: path, Before: t.Before, After: t.After})
		twin.steps = t.steps
		var kept []state.Claim
		for _, old := range twin.claims {
			stays, fault := p.review(twin, &old)
			if fault != nil {
				return fault
			}
			if stays {
				kept = append(kept, old)
			}
		}
		twin.claims, twin.steps = kept, nil
	}
	return nil
}
