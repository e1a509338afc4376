package kustomize

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/kio"

	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// guardedFiles keeps from kustomize every file that would send it to the network.
// kustomize has no setting for that, but it reads all its instructions from here.
type guardedFiles struct {
	filesys.FileSystem
	allow []string
	// refusal is kept because kustomize reports a kustomization that it cannot read as missing.
	refusal error
}

func (f *guardedFiles) ReadFile(path string) ([]byte, error) {
	text, err := input.ReadFile(path, yaml11.MaxSize)
	if err != nil {
		return nil, err
	}
	isKustomization := slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path))
	if err := f.checkText(input.Text(text), isKustomization); err != nil {
		f.refusal = fmt.Errorf("%s: %w", path, err)
		return nil, f.refusal
	}
	return text, nil
}

// checkText checks a kustomization, or the settings of built-in plugins among other documents.
func (f *guardedFiles) checkText(text []byte, isKustomization bool) error {
	if !isKustomization && !bytes.Contains(text, []byte("builtin")) {
		return nil
	}
	documents, err := kio.FromBytes(text)
	if err != nil && isKustomization {
		return err
	}
	for _, document := range documents {
		if !isKustomization && document.GetApiVersion() != konfig.BuiltinPluginApiVersion {
			continue
		}
		settings, err := document.Map()
		if err == nil {
			err = f.checkValue("", settings)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// locationKeys are the settings that name files, in lower case as kustomize matches them in any.
var locationKeys = []string{
	"resources", "bases", "components", "crds", "configurations", "generators", "transformers", "validators",
	"path", "paths", "files", "env", "envs", "patchesstrategicmerge", "targetfilepath", "valuesfile", "additionalvaluesfiles",
}

func (f *guardedFiles) checkValue(key string, value any) error {
	var errs []error
	switch value := value.(type) {
	case map[string]any:
		for _, child := range slices.Sorted(maps.Keys(value)) {
			errs = append(errs, f.checkValue(strings.ToLower(child), value[child]))
		}
	case []any:
		if key == "helmcharts" && len(value) > 0 && !slices.Contains(f.allow, "helm") {
			return option.Advice("helmCharts runs Helm; {set kustomize_allow=helm} to allow that")
		}
		for _, item := range value {
			errs = append(errs, f.checkValue(key, item))
		}
	case string:
		if slices.Contains(locationKeys, key) { // Some of them also take a plugin's settings in place of a file.
			errs = append(errs, f.checkLocation(value), f.checkText([]byte(value), false))
		}
	}
	return cmp.Or(errs...)
}

// remote matches a URL or a Git address, also after the "key=" of a generator's file.
var remote = regexp.MustCompile(`(?i)^([\w.-]+=)?(git::|[a-z][a-z0-9+.-]*://|[\w.-]+@[\w.-]+[:/]|github\.com[:/])`)

// credentials matches what an address may hold of a token.
var credentials = regexp.MustCompile(`[^/@]+@|\?.*`)

func (f *guardedFiles) checkLocation(location string) error {
	if remote.MatchString(location) && !slices.Contains(f.allow, "remote") {
		return fmt.Errorf("%s is not a local file; %w", credentials.ReplaceAllString(location, ""), option.Advice("{set kustomize_allow=remote} to fetch it"))
	}
	return nil
}
