package terraform

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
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
func IsProject(dir string) bool { return len(filesEndingIn(dir, configEndings...)) > 0 }

var configEndings = []string{".tf", ".tf.json", ".tofu", ".tofu.json"}

func filesEndingIn(dir string, endings ...string) (names []string) {
	entries, _ := os.ReadDir(dir) // an unreadable folder fails when it is read as a source
	for _, entry := range entries {
		if !entry.IsDir() && slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(entry.Name(), ending) }) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Read returns the state of the project's workspace. Local state in clear is read directly. The selected
// workspace stays as it is.
func (p Project) Read(ctx context.Context) (*State, error) {
	dataDir := p.resolve(cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"))
	selected, err := input.ReadText(filepath.Join(dataDir, "environment"), document.MaxSettingsSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // it is absent in the default workspace
		return nil, err
	}
	workspace := cmp.Or(p.Workspace, os.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)))
	file, err := p.localFile(dataDir, cmp.Or(workspace, defaultWorkspace))
	if err != nil {
		return nil, err
	}
	if file != "" {
		state, err := ReadState(ctx, file)
		switch {
		case errors.Is(err, errEncrypted):
			p.Command = cmp.Or(p.Command, "tofu")
		case !errors.Is(err, fs.ErrNotExist):
			return state, err
		}
	}
	pulled, err := p.pull(ctx, workspace)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.Dir, err)
	}
	if workspace != "" {
		return ParseState(pulled, p.Dir+"@"+workspace)
	}
	return ParseState(pulled, p.Dir)
}

func (p Project) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.Dir, path)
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
	lockFile, _ := input.ReadText(p.resolve(".terraform.lock.hcl"), document.MaxSettingsSize) // absent when there is no provider
	forTofu := len(filesEndingIn(p.Dir, ".tofu", ".tofu.json")) > 0 || bytes.Contains(lockFile, []byte("tofu init"))
	if noTofu == nil && (forTofu || noTerraform != nil) {
		return "tofu"
	}
	return "terraform"
}

func (p Project) run(ctx context.Context, workspace string, args ...string) ([]byte, error) {
	out, err := document.Program{
		Args: slices.Concat([]string{p.Command}, args, []string{"-no-color"}), Dir: p.Dir,
		Env: []string{"TF_WORKSPACE=" + workspace, "TF_INPUT=0", "CHECKPOINT_DISABLE=1"},
	}.Output(ctx, document.MaxSize)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("the project's state is not in a local file, and %w", err)
	}
	return out, err
}
