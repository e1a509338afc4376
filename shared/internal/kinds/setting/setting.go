// Package setting is the kind that keeps one key of an INI, JSON, YAML or TOML file.
package setting

import (
	"errors"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/spec"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/structured"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// Kind is the registry's entry.
var Kind = spec.Kind{
	Definition: kind.Definition{
		Name: "setting", Summary: "Ensure one key of an INI, JSON, YAML or TOML file",
		Details: []string{
			"Changes only that value's bytes, so comments, order, indentation, quoting and line ends stay. Missing parents are created in the file's own style.",
			"The value keeps its type, and is compared by meaning: `1.0` for `1`, or other quotes, is no change.",
		},
		Usage: "FILE KEY [VALUE]", Arguments: []string{"path", "key", "value"},
		Examples: []string{
			"ensure setting /etc/docker/daemon.json log-opts.max-size 10m",
			`ensure setting /var/lib/kubelet/config.yaml clusterDNS '["10.96.0.10"]'`,
			"ensure setting /etc/php/8.3/fpm/php.ini memory_limit 512M",
			"pass show db | ensure setting /etc/app.toml database.password --stdin --sensitive",
		},
		Text: "value", Secret: true, Identity: []string{"key"},
	},
	New:  func() kind.Spec { return &Setting{} },
	Owns: spec.APart, Type: fsys.File, Want: want, Recall: recall, Parents: parents,
}

// Setting holds when Key has a value that means the same as Value or ValueJSON.
type Setting struct {
	kind.Common
	kind.Part
	Key Key
	// Value is anything that encoding/json can write, but not nil.
	Value     any
	ValueJSON string
	Format    string
}

func (*Setting) Kind() string { return "setting" }

func (s *Setting) Options() option.Set {
	return kind.PartOptions(&s.Common, &s.Part, option.Set{
		{Name: "key", Required: true, Field: &s.Key,
			Doc: "The names that lead to the value: a list, or one text with dots, in which a name that holds a dot goes in double quotes. For INI, the section and then the key."},
		{Name: "value", Field: &s.Value, Doc: "The value: text, a number, a boolean, a list or a mapping."},
		{Name: "value_json", Field: &s.ValueJSON, Doc: "The value written as JSON, in place of `value`. This is the way to give `null`."},
		{Name: "format", Choices: []string{structured.INI, structured.JSON, structured.YAML, structured.TOML}, Field: &s.Format,
			Doc: "`ini`, `json`, `yaml` or `toml`. By default the file's name decides."},
	})
}

// Check reports a key or a value that the format cannot hold.
func (s *Setting) Check() error {
	_, err := s.editor()
	if s.Wanted() && s.Value == nil && s.ValueJSON == "" {
		return errors.Join(err, option.Errorf("value", "is required; %w", option.Advice("for null, {set value_json=null}")))
	}
	return err
}

func want(s kind.Spec) (spec.Want, error) {
	setting := s.(*Setting)
	e, err := setting.editor()
	return spec.WantPart(&setting.Part, e), err
}

func (s *Setting) editor() (editor, error) {
	e := editor{format: structured.Detect(s.Path, s.Format)}
	if e.format.Name == "" {
		return e, option.Errorf("format", "is required, since the file's name does not tell: one of ini, json, yaml, toml")
	}
	var err error
	e.key, err = s.Key.names(e.format)
	if err != nil {
		return e, &option.Error{Option: "key", Err: err}
	}
	if s.Wanted() {
		e.value, err = s.value(e.format)
	}
	return e, err
}

func (s *Setting) value(format structured.Format) (value any, err error) {
	name := "value"
	switch {
	case s.Value != nil && s.ValueJSON != "":
		return nil, &option.Error{Option: "value_json", Err: option.Advice("give only one of {value} and {value_json}")}
	case s.Value != nil:
		value, err = structured.Normalize(s.Value)
	case s.ValueJSON != "":
		name = "value_json"
		value, err = structured.DecodeJSON(s.ValueJSON)
	default:
		return nil, nil // A spec that only locates a setting needs none.
	}
	if err == nil {
		err = format.CheckValue(value)
	}
	if err != nil {
		return nil, &option.Error{Option: name, Err: err}
	}
	return value, nil
}
