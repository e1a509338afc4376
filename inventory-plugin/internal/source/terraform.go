package source

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/terraform"
)

func (r *reader) terraform(ctx context.Context, path string, settings *terraformSource) error {
	ctx, cancel := r.withTimeout(ctx, settings.Timeout)
	defer cancel()
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	var state *terraform.State
	switch workspace := cmp.Or(settings.Workspace, r.Workspace); {
	case info.IsDir():
		r.projects = append(r.projects, path)
		state, err = terraform.Project{Dir: path, Workspace: workspace, Command: settings.Command}.Read(ctx)
	case workspace != "":
		err = fmt.Errorf("%s is a state file, which has no workspaces; for workspace %s give the project folder", path, workspace)
	default:
		state, err = terraform.ReadState(ctx, path)
	}
	if err == nil {
		r.foundState(path, state, settings.Hosts)
	}
	return err
}

func (r *reader) foundState(path string, state *terraform.State, options terraform.Options) {
	r.found(part{path: path, state: state, add: func(b *builder) error { return b.states.Import(state, options) }})
}

// warnOfUnread points out a static inventory in a Terraform project, where only the state is a source.
func (r *reader) warnOfUnread() {
	for _, dir := range r.projects {
		for _, name := range []string{"hosts", "hosts.ini", "hosts.yml", "hosts.yaml", "inventory", "inventory.ini", "inventory.yml", "inventory.yaml"} {
			path := filepath.Join(dir, name)
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !r.hasRead(info) {
				r.documents.Notes.Warn(model.Origin{File: path}.Finding(model.IgnoredText, "not read: of a Terraform project only the state is; give this file as a source of its own"))
			}
		}
	}
}
