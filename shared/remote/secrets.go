package remote

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/account"
	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// localSources are this machine's files. The host's engine cannot know which of
// them are secrets, so this user's state file is asked.
type localSources struct{ source.Local }

func (s localSources) List(ctx context.Context, path string, exclude []string) ([]source.File, error) {
	files, err := s.Local.List(ctx, path, exclude)
	if err != nil {
		return nil, err
	}
	root, _ := account.Absolute(path) // List has resolved it once
	root, _ = filepath.EvalSymlinks(root)
	secrets := localSecrets(ctx)
	for i, file := range files {
		files[i].Sensitive = secrets[filepath.Join(root, file.Name)]
	}
	return files, nil
}

// localSecrets is empty where there is no state file that this user can read.
func localSecrets(ctx context.Context) map[string]bool {
	local, err := engine.New(engine.Config{})
	if err != nil {
		return nil
	}
	entries, _ := local.List(ctx, engine.Selector{})
	secrets := map[string]bool{}
	for _, entry := range entries {
		secrets[entry.Path] = slices.ContainsFunc(entry.Claims, func(c state.Claim) bool { return c.Sensitive })
	}
	return secrets
}
