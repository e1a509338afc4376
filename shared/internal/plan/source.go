package plan

import (
	"fmt"
	"io"
	"path"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/glob"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/perm"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
)

// copyFrom makes a step write a file of its source. The copy of a secret is one too.
func (p *planner) copyFrom(s *step, r *Resource, file source.File) {
	open := func() (io.ReadCloser, error) { return r.Open(file.Name) }
	s.content, s.claim.Digest = view.Streamed(path.Join(s.Source, file.Name), file.Size, file.SHA256, open), file.SHA256
	s.claim.Mode = modeOfCopy(s.Mode, file)
	s.claim.Sensitive = s.claim.Sensitive || file.Sensitive
	if r.LocalSource != "" {
		if node, err := p.Disk.Follow(path.Join(r.LocalSource, file.Name)); err == nil {
			s.claim.Sensitive = s.claim.Sensitive || p.isSecret(node)
		}
	}
}

func modeOfCopy(mode kind.Perm, file source.File) string {
	if mode == kind.Preserve {
		return perm.Format(file.Mode)
	}
	return string(mode)
}

// checkSources refuses a run that changes a source that it reads, since the
// next run would then change more.
func (p *planner) checkSources() []Fault {
	readers := map[*view.Node]*step{}
	for i, o := range p.Outcomes {
		if o.first == nil || o.resource.LocalSource == "" {
			continue
		}
		node, err := p.Disk.Follow(o.resource.LocalSource)
		if err != nil {
			return []Fault{{i, err}}
		}
		readers[node] = o.first
	}
	for _, change := range p.Changes {
		for node := change.Node; node != nil && change.Rewritten() && len(readers) > 0; node = node.Parent {
			if s := readers[node]; s != nil && (s.Tree == nil || !glob.Covers(s.Tree.Exclude, node.Path, change.Path)) {
				return []Fault{{s.index, fmt.Errorf("this run would change %s, and so the source %s that it reads", change.Path, node.Path)}}
			}
		}
	}
	return nil
}
