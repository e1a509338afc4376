// Package document gets the text of an inventory from files, vaults and programs, and loads its YAML or JSON.
package document

import (
	"bytes"
	"errors"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

// The most that is read of one file, or of one program's output.
const (
	MaxSize         = 512 << 20 // a source or a vars file
	MaxSettingsSize = 16 << 20  // a config, a password, or Terraform's settings
)

// Loader reads documents.
type Loader struct {
	Keyring *Keyring
	Notes   *model.Notes
	// Lint adds a note for each scalar whose type is likely to surprise.
	Lint bool
}

// Read returns the text of a file that may be a vault.
func (l *Loader) Read(path string) ([]byte, model.Origin, error) {
	data, err := input.ReadText(path, MaxSize)
	file := model.Origin{File: path, Encrypted: isVault(data)}
	if file.Encrypted {
		data, err = l.Keyring.Decrypt(data)
		if err != nil {
			return nil, file, file.Errorf("%w", err)
		}
		data = input.Text(data)
	}
	return data, file, err
}

// Parse loads YAML or JSON as Ansible does.
func (l *Loader) Parse(data []byte, file model.Origin) (any, error) {
	doc, err := yaml11.LoadOne(file.File, data, yaml11.Ansible)
	if fault, ok := errors.AsType[*yaml11.Error](err); ok && file.Encrypted {
		// The parser's message may quote the text.
		return nil, file.At(fault.Line).Errorf("the decrypted text is not valid YAML here")
	}
	if err != nil {
		return nil, err
	}
	for _, duplicate := range doc.Duplicates {
		l.Notes.Warn(file.At(duplicate.Second.Line).Finding(model.IgnoredText, "%s, and only the last value counts", duplicate))
	}
	c := converter{Loader: l, file: file, lint: l.Lint && !doc.JSON, done: map[*yaml11.Node]any{}}
	return c.convert(doc.Root, ""), nil
}

// ParseObject loads the JSON object that a program printed. Its entries have no lines, since no file holds
// them, and its errors quote nothing.
func ParseObject(printed []byte) (*value.Map, error) {
	doc, err := yaml11.LoadOne("", printed, yaml11.Ansible)
	switch {
	case len(bytes.TrimSpace(printed)) == 0:
		return nil, errors.New("it printed nothing; expected a JSON object")
	case err != nil || !doc.JSON || doc.Root.Kind != yaml11.Mapping:
		return nil, errors.New("what it printed is not one JSON object; messages belong on stderr")
	}
	c := converter{noLines: true, done: map[*yaml11.Node]any{}}
	return c.convert(doc.Root, "").(*value.Map), nil
}

// Vars returns the variables in a vars file.
func (l *Loader) Vars(path string) ([]*model.Var, error) {
	data, file, err := l.Read(path)
	if err != nil {
		return nil, err
	}
	return l.ParseVars(data, file)
}

// ParseVars returns the variables in the text of a vars file.
func (l *Loader) ParseVars(data []byte, file model.Origin) ([]*model.Var, error) {
	root, err := l.Parse(data, file)
	if err != nil || value.IsEmpty(root) {
		return nil, err
	}
	vars, ok := root.(*value.Map)
	if !ok {
		return nil, file.At(1).Errorf("expected variables as name: value, but found %s", value.TypeName(root))
	}
	return model.VarsOf(vars, file), nil
}
