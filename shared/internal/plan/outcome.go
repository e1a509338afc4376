package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/diff"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/history"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// An Outcome is what a plan means for one resource.
type Outcome struct {
	Changed               bool
	RealPath, Key, Detail string
	// Kind is set for a path that no resource names, and Failure if it is left as it is.
	Kind    string
	Failure error
	// SHA256 is empty for a sensitive file.
	SHA256   string
	Matches  int
	Replaced []string
	// Changes are those that this resource was the first to ask for.
	Changes []*commit.Change

	resource *Resource
	first    *step
	// paths counts the paths that it changes.
	paths int
}

// collect lists the changes, and judges each resource by the end result.
func (p *planner) collect() {
	for _, node := range p.Disk.Changed() {
		t := p.target(node)
		p.Changes = append(p.Changes, &t.Change)
		outcome := &p.Outcomes[max(t.firstWriter, 0)]
		outcome.Changes = append(outcome.Changes, &t.Change)
		outcome.Changed = outcome.Changed || p.instance != nil || outcome.first == nil
	}
	for _, t := range p.order {
		p.Subjects = append(p.Subjects, history.Subject{
			Node: t.Node, Sensitive: t.Sensitive, Validated: t.Validate != nil, Recorded: t.recorded, Next: p.Entries[t.Path],
		})
		for _, s := range t.steps {
			if s.changed() {
				p.Outcomes[s.index].paths++
			}
		}
	}
	for i := range p.Outcomes {
		if o := &p.Outcomes[i]; o.first != nil {
			p.describe(o, o.first)
		}
	}
	slices.SortFunc(p.Receipt, func(a, b state.Entry) int { return byPath(a, b.Path) })
}

// changed is false for a step whose change a later one takes back.
func (s *step) changed() bool {
	t := s.target
	return s.rewrote() && t.Rewritten() || s.before.Attrs != s.after.Attrs && t.Before.Attrs != t.After.Attrs
}

func (p *planner) describe(o *Outcome, s *step) {
	o.Changed = o.Changed || o.paths > 0 || s.released && s.state == kind.Forgotten
	o.RealPath, o.Key, o.Matches = s.target.Path, claim.ShownKey(s.claim), s.edit.Matches
	if t := s.target; t.After.Type == fsys.File && !t.Sensitive && (s.wanted() || slices.ContainsFunc(t.claims, claim.IsPresent)) {
		o.SHA256, _ = t.After.Content.Digest() // a mode can be set on a file that cannot be read
	}
	if !o.Changed {
		return
	}
	switch {
	case s.state == kind.Forgotten:
		o.Detail = "claim dropped"
	case (s.Tree != nil || s.Recurse) && s.wanted():
		o.Detail = fmt.Sprintf("paths changed: %d", max(o.paths, len(o.Changes)))
	case s.edit.Changed && s.before.Exists():
		o.Detail, o.Replaced = strings.Join(append([]string{s.edit.Detail}, diff.Attrs(s.before, s.after)...), ", "), s.edit.Replaced
	case s.before.Exists() || s.after.Exists():
		o.Detail = diff.Summary(s.before, s.after)
	}
}
