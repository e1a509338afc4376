package plan

import (
	"fmt"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// hardLinks holds the names of each file that has several.
type hardLinks map[fsys.ID][]string

func (h hardLinks) note(path string, info fsys.Info) {
	if info.Type == fsys.File && info.Links > 1 {
		h[info.ID] = append(h[info.ID], path)
	}
}

// requestedNames is for when all the steps are known.
func (p *planner) requestedNames(file fsys.ID) []string {
	if p.requested == nil {
		p.requested = hardLinks{}
		for _, t := range p.order {
			if len(t.steps) > 0 && !commit.IsHidden(t.Path) {
				p.requested.note(t.Path, t.Info)
			}
		}
	}
	return p.requested[file]
}

func (p *planner) recordedNames(file fsys.ID) []string {
	if p.recorded == nil {
		p.recorded = hardLinks{}
		for entry := range p.State.Under("/") {
			info, _ := fsys.Lstat(entry.Path)
			p.recorded.note(entry.Path, info)
		}
	}
	return p.recorded[file]
}

// isSecret reports whether a path has a sensitive claim, under any of its names.
func (p *planner) isSecret(node *view.Node) bool {
	isClaimed := func(path string) bool { return claim.AnySensitive(p.State.Get(path)) }
	return isClaimed(node.Path) || node.Info.Type == fsys.File && node.Info.Links > 1 && slices.ContainsFunc(p.recordedNames(node.Info.ID), isClaimed)
}

// reviewOtherNames reviews the claims on the other hard links of a file, which
// change along with it.
func (p *planner) reviewOtherNames(t *target) *Fault {
	if t.Before.Type != fsys.File || t.Info.Links < 2 || t.After.Type != fsys.File || !t.Changed() {
		return nil
	}
	for _, path := range p.requestedNames(t.Info.ID) {
		if path != t.Path {
			return &Fault{t.lastWriter().index, fmt.Errorf("%s and %s are hard links to one file; use one name for it", t.Path, path)}
		}
	}
	for _, path := range p.recordedNames(t.Info.ID) {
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
