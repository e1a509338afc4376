package engine

import (
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/commit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/diff"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
)

// A PathChange is what a resource does to one path.
type PathChange struct {
	Path string `json:"path"`
	// Action is "created", "changed" or "removed".
	Action string `json:"action"`
	// Diff is set for a file that is not sensitive, and that anyone may read
	// both before and after the change.
	Diff string `json:"diff,omitempty"`
}

func describePaths(changes []*commit.Change) (paths []PathChange, err error) {
	public := func(s view.Snapshot) bool { return s.Type == fsys.File && s.IsPublic() }
	for _, change := range changes {
		described := PathChange{Path: change.Path, Action: "changed"}
		switch {
		case !change.Before.Exists():
			described.Action = "created"
		case !change.After.Exists():
			described.Action = "removed"
		case !change.Sensitive && public(change.Before) && public(change.After):
			described.Diff, err = diff.Of(change.Node, false)
			if err != nil {
				return nil, err
			}
		}
		paths = append(paths, described)
	}
	return paths, nil
}
