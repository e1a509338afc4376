package plan

import (
	"fmt"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/glob"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
)

// checkSources refuses a run that changes a source that it reads, since the
// next run would then change more.
func (p *planner) checkSources(resources []Resource) (faults []Fault) {
	readers := map[*view.Node]int{}
	for i, r := range resources {
		if r.LocalSource == "" || r.SourceErr != nil {
			continue
		}
		node, err := p.disk.Follow(r.LocalSource)
		if err != nil {
			return []Fault{{i, err}}
		}
		readers[node] = i
	}
	for _, change := range p.Changes {
		for node := change.Node; node != nil && change.Rewritten() && len(readers) > 0; node = node.Parent {
			i, isRead := readers[node]
			if !isRead {
				continue
			}
			if tree, ok := resources[i].Spec.(*kind.Tree); !ok || !glob.Covers(tree.Exclude, node.Path, change.Path) {
				return []Fault{{i, fmt.Errorf("this run would change %s, and so the source %s that it reads", change.Path, node.Path)}}
			}
		}
	}
	return nil
}
