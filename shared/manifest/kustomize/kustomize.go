// Package kustomize builds a kustomization into the objects of a manifest, as
// `kubectl kustomize` does. It is apart from package manifest because its
// libraries are large, and a program that does not need them should not link them.
package kustomize

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/ensure-suite/terraform-provider-ensure/shared/manifest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// A Source is a kustomization, and what building it may do beyond reading local files.
type Source struct {
	Dir string
	// Allow lists any of "remote", "plugins" and "helm".
	Allow []string
}

var allowances = []string{"remote", "plugins", "helm"}

// Options binds s's fields.
func (s *Source) Options() option.Set {
	return option.Set{
		{Name: "kustomize", Field: &s.Dir, Doc: "A folder with a kustomization, which is built as `kubectl kustomize` builds it."},
		{Name: "kustomize_allow", Field: &s.Allow,
			Doc: "What the kustomization may do beyond reading local files: `remote` fetches bases and files, `plugins` runs plugins and functions, and `helm` runs Helm."},
	}
}

// building guards the schemas that kustomize keeps in global variables.
var building sync.Mutex

// Read builds the kustomization.
func (s Source) Read() ([]manifest.Object, error) {
	for _, allowance := range s.Allow {
		if !slices.Contains(allowances, allowance) {
			return nil, option.Errorf("kustomize_allow", "expected any of %s, not %q", strings.Join(allowances, ", "), allowance)
		}
	}
	if s.Dir == "" {
		return nil, option.Errorf("kustomize", "is empty; expected a folder")
	}
	text, err := s.build()
	if err != nil {
		return nil, fmt.Errorf("the kustomization %s: %w", s.Dir, err)
	}
	return manifest.Parse("kustomize "+s.Dir, text)
}

func (s Source) build() ([]byte, error) {
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified
	if slices.Contains(s.Allow, "plugins") {
		options.PluginConfig = types.EnabledPluginConfig(types.BploUseStaticallyLinked)
		options.PluginConfig.FnpLoadingOptions.EnableExec = true
	}
	options.PluginConfig.HelmConfig = types.HelmConfig{Enabled: slices.Contains(s.Allow, "helm"), Command: "helm"}

	files := &guardedFiles{FileSystem: filesys.MakeFsOnDisk(), allow: s.Allow}
	if err := files.checkLocation(s.Dir); err != nil {
		return nil, err
	}
	building.Lock()
	defer building.Unlock()
	built, err := krusty.MakeKustomizer(options).Run(files, s.Dir)
	if err := cmp.Or(files.refusal, err); err != nil {
		return nil, err
	}
	return built.AsYaml()
}
