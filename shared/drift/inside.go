package drift

import (
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/claim"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// checkInside reports what a claim on a directory finds wrong under it.
func (w *worker) checkInside(c state.Claim, dir *view.Node, report func(path, reason string)) error {
	if claim.Option(c, claim.Recurse) != "" {
		return claim.Inside(dir, func(node *view.Node) error {
			inner, err := w.attributes.Inherit(claim.LessNearer(w.file, c, dir, node), dir.Path, node.Before)
			if reasons := w.wrongAttributes(inner, node); reasons != nil && err == nil && !w.ignores(node.Path) {
				report(node.Path, strings.Join(reasons, "; "))
			}
			return err
		})
	}
	purge, purges := claim.PurgeOf(c, dir.Path)
	if !purges {
		return nil
	}
	isMember := func(other state.Claim) bool {
		return claim.IsTree(other) && claim.RootOf(other) == dir.Path && other.Manager == c.Manager
	}
	purge.Spared = func(path string) bool {
		return slices.ContainsFunc(claim.On(w.file, path), isMember) || w.ignores(path)
	}
	extras, err := purge.Extras(dir)
	for _, extra := range extras {
		report(extra.Path, "is not in the source of the tree "+dir.Path)
	}
	return err
}

func (w *worker) ignores(path string) bool { return w.Ignore != nil && w.Ignore(path) }
