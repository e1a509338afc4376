package terraform

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const defaultWorkspace = "default"

// Project is a folder of Terraform configuration.
type Project struct {
	Dir string
	// Workspace is "" for the one that Terraform itself would use.
	Workspace string
	// Command pulls the state. If it is "", terraform or tofu is chosen by what the folder holds.
	Command string
}

// IsProject reports whether a folder holds Terraform configuration.
func IsProject(dir string) bool {
	return holds(dir, ".tf", ".tf.json", ".tofu", ".tofu.json")
}

func holds(dir string, suffixes ...string) bool {
	entries, _ := os.ReadDir(dir) // an unreadable folder fails when it is read as a source
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(entry.Name(), suffix) })
	})
}

// Read returns the resources of the project's workspace, and a name for where they came from. Local state in
// clear is read directly. The selected workspace stays as it is.
func (p Project) Read(ctx context.Context) (resources []*Resource, file string, err error) {
	dataDir := p.resolve(cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"))
	selected, _ := os.ReadFile(filepath.Join(dataDir, "environment")) // absent in the default workspace
	workspace := cmp.Or(p.Workspace, os.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)))
	file, err = p.localFile(dataDir, cmp.Or(workspace, defaultWorkspace))
	if err != nil {
		return nil, "", err
	}
	if file != "" {
		resources, err = ReadState(ctx, file)
		switch {
		case errors.Is(err, errEncrypted):
			p.Command = cmp.Or(p.Command, "tofu")
		case !errors.Is(err, fs.ErrNotExist):
			return resources, file, err
		}
	}
	state, err := p.pull(ctx, workspace)
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", p.Dir, err)
	}
	file = p.Dir
	if workspace != "" {
		file += "@" + workspace
	}
	resources, err = ParseState(state, file)
	return resources, file, err
}

func (p Project) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.Dir, path)
}

// localFile returns where the workspace's state would be, or "" if the backend is remote.
func (p Project) localFile(dataDir, workspace string) (string, error) {
	var settings struct {
		Backend struct {
			Type   string `json:"type"`
			Config struct {
				Path         string `json:"path"`
				WorkspaceDir string `json:"workspace_dir"`
			} `json:"config"`
		} `json:"backend"`
	}
	path := filepath.Join(dataDir, "terraform.tfstate")
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &settings)
	}
	switch backend := settings.Backend; {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("cannot read the backend settings in %s: %w", path, err)
	case backend.Type != "" && backend.Type != "local":
		return "", nil
	case workspace == defaultWorkspace:
		return p.resolve(cmp.Or(backend.Config.Path, "terraform.tfstate")), nil
	default:
		return p.resolve(filepath.Join(cmp.Or(backend.Config.WorkspaceDir, "terraform.tfstate.d"), workspace, "terraform.tfstate")), nil
	}
}

func (p Project) pull(ctx context.Context, workspace string) ([]byte, error) {
	if p.Command == "" {
		p.Command = p.guessCommand()
	}
	// Some backends create a workspace that is merely asked for.
	if workspace != "" && workspace != defaultWorkspace {
		listed, err := p.run(ctx, "", "workspace", "list")
		if err != nil {
			return nil, err
		}
		if names := strings.Fields(strings.ReplaceAll(string(listed), "*", "")); !slices.Contains(names, workspace) {
			return nil, fmt.Errorf("there is no workspace %s; there are %s", workspace, strings.Join(names, ", "))
		}
	}
	state, err := p.run(ctx, workspace, "state", "pull")
	if err == nil && len(bytes.TrimSpace(state)) == 0 {
		return nil, fmt.Errorf("there is no state yet; run `%s apply` first", p.Command)
	}
	return state, err
}

func (p Project) guessCommand() string {
	_, noTerraform := exec.LookPath("terraform")
	_, noTofu := exec.LookPath("tofu")
	lockFile, _ := os.ReadFile(p.resolve(".terraform.lock.hcl")) // absent when there is no provider
	forTofu := holds(p.Dir, ".tofu", ".tofu.json") || bytes.Contains(lockFile, []byte("tofu init"))
	if noTofu == nil && (forTofu || noTerraform != nil) {
		return "tofu"
	}
	return "terraform"
}

func (p Project) run(ctx context.Context, workspace string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, p.Command, append(args, "-no-color")...)
	cmd.Dir, cmd.WaitDelay = p.Dir, time.Second
	cmd.Env = append(cmd.Environ(), "TF_WORKSPACE="+workspace, "TF_INPUT=0", "CHECKPOINT_DISABLE=1")
	out, err := cmd.Output()
	name := p.Command + " " + strings.Join(args, " ")
	switch exit, exited := errors.AsType[*exec.ExitError](err); {
	case err == nil:
		return out, nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("`%s` was stopped: %w", name, context.Cause(ctx))
	case exited:
		return nil, fmt.Errorf("`%s` failed:\n%s", name, bytes.TrimSpace(exit.Stderr))
	}
	return nil, fmt.Errorf("the state is not in a local file, and `%s` cannot be run: %w", name, err)
}
