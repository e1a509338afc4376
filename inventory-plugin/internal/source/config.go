package source

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/terraform"
	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// ConfigName is the name of the config beside the script. With its dot, Ansible never takes it for a source.
const ConfigName = ".ensure-inventory.yml"

// listedSource is a file, a folder or a list of hosts.
type listedSource struct {
	Path string
	// Origin is where a config lists it, and zero for a source from elsewhere.
	Origin model.Origin
	// terraformSource is set if a config says that Path is state or a project.
	Terraform *terraformSource
}

// terraformSource holds the settings of a Terraform source.
type terraformSource struct {
	Workspace, Command string
	Timeout            time.Duration
	Hosts              terraform.Options
}

// isConfig reports whether a file is named like a config, such as prod.ensure-inventory.yml.
func isConfig(path string) bool { return strings.HasSuffix(path, ConfigName) }

// readConfig returns the sources that a config lists. Their paths are relative to its folder.
func readConfig(path string) ([]listedSource, error) {
	data, err := input.ReadText(path, document.MaxSettingsSize)
	if err != nil {
		return nil, err
	}
	doc, err := yaml11.LoadOne(path, data, yaml11.Core12)
	if err != nil {
		return nil, err
	}
	r := &configReader{file: model.Origin{File: path}}
	for _, duplicate := range doc.Duplicates {
		r.fail(duplicate.Second, "%s", duplicate)
	}
	var sources []listedSource
	r.mapping(doc.Root, fields{
		"version": func(n *yaml11.Node) {
			if r.text(n) != "1" {
				r.fail(n, "this release reads version 1 of the config, not %s", n.Text)
			}
		},
		"sources": func(n *yaml11.Node) {
			for _, item := range items(n) {
				sources = append(sources, r.source(item))
			}
		},
	})
	if len(sources) == 0 {
		r.fail(doc.Root, "expected a list of sources, such as `sources: [hosts.ini, terraform.tfstate]`")
	}
	return sources, r.err
}

func (r *configReader) source(n *yaml11.Node) listedSource {
	source := listedSource{Origin: r.file.At(n.Line)}
	if n.Kind != yaml11.Mapping {
		source.Path = r.path(n)
		return source
	}
	tf := &terraformSource{}
	source.Terraform = tf
	known := r.mappingFields(&tf.Hosts.Common)
	known["terraform"] = func(n *yaml11.Node) { source.Path = r.path(n) }
	known["workspace"] = func(n *yaml11.Node) { tf.Workspace = r.text(n) }
	known["command"] = func(n *yaml11.Node) { tf.Command = r.text(n) }
	known["timeout"] = func(n *yaml11.Node) { tf.Timeout = r.duration(n) }
	known["machines"] = func(n *yaml11.Node) { tf.Hosts.NoMachines = !r.boolean(n) }
	known["prefer_private_address"] = func(n *yaml11.Node) { tf.Hosts.PreferPrivate = r.boolean(n) }
	known["allow_templates"] = func(n *yaml11.Node) { tf.Hosts.AllowTemplates = r.boolean(n) }
	known["resources"] = func(n *yaml11.Node) { tf.Hosts.Types = r.types(n) }
	r.mapping(n, known)
	if source.Path == "" {
		r.fail(n, "expected a path, or a mapping with `terraform: PATH`")
	}
	return source
}

func (r *configReader) path(n *yaml11.Node) string {
	path := r.text(n)
	if expanded, ok := document.InHome(path); ok {
		return expanded
	}
	if filepath.IsAbs(path) {
		return path
	}
	dir := filepath.Dir(r.file.File)
	// Joining would cancel .. against a symlink's name instead of its target.
	if target, err := filepath.EvalSymlinks(dir); err == nil && strings.HasPrefix(path, "..") {
		dir = target
	}
	joined := filepath.Join(dir, path)
	if _, err := os.Stat(joined); err != nil && strings.Contains(path, ",") {
		return path // a list of hosts
	}
	return joined
}

func (r *configReader) types(n *yaml11.Node) map[string]*terraform.Mapping {
	types := map[string]*terraform.Mapping{}
	for _, pair := range r.pairs(n) {
		mapping := &terraform.Mapping{}
		if pair.Value.Kind == yaml11.Mapping {
			r.mapping(pair.Value, r.mappingFields(mapping))
		} else if !r.boolean(pair.Value) {
			mapping = nil
		}
		types[pair.Name] = mapping
	}
	return types
}

func (r *configReader) mappingFields(m *terraform.Mapping) fields {
	return fields{
		"name":    func(n *yaml11.Node) { m.Name = r.texts(n) },
		"address": func(n *yaml11.Node) { m.Address = r.texts(n) },
		"groups":  func(n *yaml11.Node) { m.Groups = r.texts(n) },
		"group_by": func(n *yaml11.Node) {
			for _, item := range items(n) {
				m.GroupBy = append(m.GroupBy, r.groupKey(item))
			}
		},
		"vars": func(n *yaml11.Node) {
			for _, pair := range r.pairs(n) {
				m.Vars = append(m.Vars, terraform.Export{Name: pair.Name, Path: r.text(pair.Value)})
			}
		},
	}
}

func (r *configReader) groupKey(n *yaml11.Node) terraform.GroupKey {
	var key terraform.GroupKey
	if n.Kind != yaml11.Mapping {
		key.Path = r.text(n)
	} else {
		r.mapping(n, fields{
			"attribute": func(n *yaml11.Node) { key.Path = r.text(n) },
			"prefix":    func(n *yaml11.Node) { key.Prefix = r.scalar(n) },
		})
	}
	if key.Path == "" {
		r.fail(n, "expected an attribute to group by")
	}
	if n.Get("prefix") == nil {
		key.Prefix = strings.ToLower(key.Path[strings.LastIndexAny(key.Path, "./")+1:])
	}
	return key
}
