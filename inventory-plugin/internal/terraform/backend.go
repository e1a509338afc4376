package terraform

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclparse"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
)

// backend is a backend's type, and the settings that say where a local one keeps its state. The zero backend is none.
type backend struct {
	Type   string `json:"type"`
	Config struct {
		Path         string `json:"path"`
		WorkspaceDir string `json:"workspace_dir"`
	} `json:"config"`
}

// localFile returns where the workspace's state would be. It returns "" if only Terraform can tell: the backend
// is remote, or the configuration names another than `init` set up, so that any file here may be left over.
func (p Project) localFile(dataDir, workspace string) (string, error) {
	var settings struct {
		Backend backend `json:"backend"`
	}
	path := filepath.Join(dataDir, "terraform.tfstate")
	data, err := input.ReadText(path, document.MaxSize)
	if err == nil {
		err = json.Unmarshal(data, &settings)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("cannot read the backend settings in %s: %w", path, err)
	}
	configured, err := p.configuredBackend()
	switch initialised := settings.Backend; {
	case err != nil:
		return "", err
	case !configured.isLocal() || !initialised.isLocal() || !configured.allows(initialised):
		return "", nil
	case workspace == defaultWorkspace:
		return p.resolve(cmp.Or(initialised.Config.Path, "terraform.tfstate")), nil
	default:
		return p.resolve(filepath.Join(cmp.Or(initialised.Config.WorkspaceDir, "terraform.tfstate.d"), workspace, "terraform.tfstate")), nil
	}
}

func (b backend) isLocal() bool { return b.Type == "" || b.Type == "local" }

// allows reports whether `init` can have made other of b. It fills in from -backend-config what b leaves out.
func (b backend) allows(other backend) bool {
	if b.Type == "" {
		return b.Config == other.Config
	}
	return cmp.Or(b.Config.Path, other.Config.Path) == other.Config.Path &&
		cmp.Or(b.Config.WorkspaceDir, other.Config.WorkspaceDir) == other.Config.WorkspaceDir
}

// configuredBackend returns the backend that the project's files name. An override file outranks the others.
func (p Project) configuredBackend() (backend, error) {
	var ordinary, override backend
	for _, name := range filesEndingIn(p.Dir, configEndings...) {
		if strings.HasPrefix(name, ".") { // hidden from Terraform too, as are an editor's locks
			continue
		}
		text, err := input.ReadText(filepath.Join(p.Dir, name), document.MaxSize)
		if err != nil {
			return backend{}, err
		}
		stem, _, _ := strings.Cut(name, ".")
		if found := backendIn(name, text); stem == "override" || strings.HasSuffix(stem, "_override") {
			override = cmp.Or(found, override)
		} else {
			ordinary = cmp.Or(found, ordinary)
		}
	}
	return cmp.Or(override, ordinary), nil
}

var (
	// mayNameBackend spares most files their parsing.
	mayNameBackend = regexp.MustCompile(`\b(backend|cloud)"?\s*("|:|\{|[a-z])`)
	fileSchema     = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "terraform"}}}
	settingsSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "backend", LabelNames: []string{"type"}}, {Type: "cloud"}}}
	localSchema    = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "path"}, {Name: "workspace_dir"}}}
)

// backendIn returns the backend that one file names. What cannot be read here counts as a remote one.
func backendIn(name string, text []byte) backend {
	unknown := backend{Type: "unknown"}
	if !bytes.Contains(text, []byte("terraform")) || !mayNameBackend.Match(text) {
		return backend{}
	}
	parse := hclparse.NewParser().ParseHCL
	if strings.HasSuffix(name, ".json") {
		parse = hclparse.NewParser().ParseJSON
	}
	file, diags := parse(text, name)
	if diags.HasErrors() {
		return unknown
	}
	top, _, _ := file.Body.PartialContent(fileSchema)
	for _, block := range top.Blocks {
		settings, _, _ := block.Body.PartialContent(settingsSchema)
		if len(settings.Blocks) == 0 {
			continue
		}
		if !slices.Equal(settings.Blocks[0].Labels, []string{"local"}) {
			return unknown
		}
		local := backend{Type: "local"}
		content, _, _ := settings.Blocks[0].Body.PartialContent(localSchema)
		for option, target := range map[string]*string{"path": &local.Config.Path, "workspace_dir": &local.Config.WorkspaceDir} {
			if attribute := content.Attributes[option]; attribute != nil && gohcl.DecodeExpression(attribute.Expr, nil, target).HasErrors() {
				return unknown
			}
		}
		return local
	}
	return backend{}
}
