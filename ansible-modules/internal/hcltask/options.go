package hcltask

import (
	"errors"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// A task is the options of one run: what to generate, and how to write the file.
type task struct {
	call      hclgen.CallOptions
	moduleDir string
	dialect   string
	file      kind.File
	config    engine.Config
}

// own returns the options that say what to generate.
func (t *task) own() option.Set {
	return option.Set{
		{Name: "source", Field: &t.call.Source},
		{Name: "inputs", Field: &t.call.Values},
		{Name: "name", Field: &t.call.Name},
		{Name: "module_version", Field: &t.call.Version},
		{Name: "module_dir", Field: &t.moduleDir},
		{Name: "dialect", Field: &t.dialect, Choices: []string{string(hclgen.Terraform), string(hclgen.OpenTofu)}},
		{Name: "no_outputs", Field: &t.call.NoOutputs},
		{Name: "sensitive_outputs", Field: &t.call.SensitiveOutputs},
		{Name: "short_comments", Field: &t.call.ShortComments},
	}
}

// options adds those of the kind file, less the ones about its content and type.
func (t *task) options() option.Set {
	file := slices.DeleteFunc(t.file.Options(), func(o option.Option) bool {
		return strings.HasPrefix(o.Name, "content") || slices.Contains([]string{"source", "create_only", "follow", "force", "recursive"}, o.Name)
	})
	return slices.Concat(t.own(), file, t.config.Options())
}

func (t *task) isTFVars() bool {
	return strings.HasSuffix(t.file.Path, ".tfvars")
}

func (t *task) check() error {
	switch path := t.file.Path; {
	case t.isTFVars() && (t.call.Name != "" || t.call.Version != "" || t.call.NoOutputs || t.call.SensitiveOutputs):
		return errors.New("name, module_version, no_outputs and sensitive_outputs are for a module call, not a .tfvars file")
	case t.isTFVars() && t.call.Values == nil && t.file.Wanted():
		return option.Errorf("inputs", "is required for a .tfvars file")
	case t.isTFVars():
	case !strings.HasSuffix(path, ".tf") && !strings.HasSuffix(path, ".tofu"):
		return option.Errorf("path", "must end in .tf or .tofu for a module call, or in .tfvars")
	case t.call.Source == "" && t.file.Wanted():
		return option.Errorf("source", "is required for a module call")
	}
	return nil
}
