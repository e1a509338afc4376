package source

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/terraform"
)

const defaultTimeout = time.Minute

func (l *loader) terraform(ctx context.Context, path string, settings *terraformSource) error {
	timeout := cmp.Or(settings.Timeout, defaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("the source's timeout of %s has passed", timeout))
	defer cancel()
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	var resources []*terraform.Resource
	switch workspace := cmp.Or(settings.Workspace, l.options.Workspace); {
	case info.IsDir():
		l.projects = append(l.projects, path)
		resources, path, err = terraform.Project{Dir: path, Workspace: workspace, Command: settings.Command}.Read(ctx)
	case workspace != "":
		err = fmt.Errorf("%s is a state file, which has no workspaces; for workspace %s give the project folder", path, workspace)
	default:
		resources, err = terraform.ReadState(ctx, path)
	}
	if err != nil {
		return err
	}
	return l.states.Import(resources, path, settings.Hosts)
}

// warnOfUnread points out a static inventory in a Terraform project, where only the state is a source.
func (l *loader) warnOfUnread() {
	for _, dir := range l.projects {
		for _, name := range []string{"hosts", "hosts.ini", "hosts.yml", "hosts.yaml", "inventory", "inventory.ini", "inventory.yml", "inventory.yaml"} {
			path := filepath.Join(dir, name)
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !l.hasRead(info) {
				l.Warn(model.Origin{File: path}.Finding(model.IgnoredText, "not read: of a Terraform project only the state is; give this file as a source of its own"))
			}
		}
	}
}
