package source

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// runningVariable lists the scripts that are running us, so that one which reads its own folder is not run again.
const runningVariable = "ENSURE_INVENTORY_RUNNING"

// markRunning returns the entry of the environment that adds scripts to runningVariable.
func markRunning(scripts ...string) string {
	return runningVariable + "=" + strings.Join(append(filepath.SplitList(os.Getenv(runningVariable)), scripts...), string(filepath.ListSeparator))
}

// script runs an inventory script as Ansible does: by its absolute path, in our folder and environment.
func (r *reader) script(ctx context.Context, path string) error {
	file := model.Origin{File: path}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	switch {
	case slices.Contains(filepath.SplitList(os.Getenv(runningVariable)), absolute):
		return nil
	case r.NoScripts:
		return file.Errorf("this source is a program, and none is run here")
	case r.Settings.scriptsDisabled:
		return file.Errorf("this source is a program, and Ansible's setting enable_plugins leaves out script")
	}
	env := []string{markRunning(absolute)}
	run := func(args ...string) (*value.Map, error) {
		return r.printedObject(ctx, document.Program{Args: append([]string{absolute}, args...), Env: env, Interactive: true})
	}
	printed, err := run("--list")
	if err != nil {
		return file.Errorf("%w", err)
	}
	s, err := parseListing(printed, r.Settings.ValidGroupNames)
	if err != nil {
		return file.Errorf("in its output, %w", err)
	}
	if s.hostVars == nil {
		s.hostVars = map[string]*value.Map{}
		for _, name := range s.hostNames() {
			s.hostVars[name], err = run("--host", name)
			if err != nil {
				return file.Errorf("%w", err)
			}
		}
	}
	r.found(part{path: path, script: absolute, add: func(b *builder) error { return s.addTo(b.inv, file) }})
	return nil
}

// printedObject returns the JSON object that a program prints.
func (r *reader) printedObject(ctx context.Context, program document.Program) (*value.Map, error) {
	ctx, cancel := r.withTimeout(ctx, 0)
	defer cancel()
	printed, err := program.Output(ctx, yaml11.MaxSize)
	if err != nil {
		return nil, err
	}
	if len(printed) == 0 && slices.Contains(program.Args, "--host") {
		return &value.Map{}, nil
	}
	return document.ParseObject(printed)
}
