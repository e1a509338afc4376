package terraform

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
)

var (
	errEncrypted  = errors.New("the state is encrypted; give its project folder as the source, so that `tofu state pull` can open it")
	errIncomplete = errors.New("the state is empty or half-written")
	errDamaged    = errors.New("the state is damaged or half-written")
)

// envelope has the top-level fields of raw state, of `show -json` output, and of the files that look like them.
type envelope struct {
	Version           *int            `json:"version"`
	Lineage           string          `json:"lineage"`
	Resources         []rawResource   `json:"resources"`
	EncryptionVersion string          `json:"encryption_version"`
	Backend           json.RawMessage `json:"backend"`
	FormatVersion     string          `json:"format_version"`
	PlannedValues     json.RawMessage `json:"planned_values"`
	Values            struct {
		RootModule shownModule `json:"root_module"`
	} `json:"values"`
}

// IsState reports whether a JSON file with no telling name is state. It goes by the first mark that it finds, so
// that a damaged state is reported as one. In an inventory, no top-level key holds a string.
func IsState(data []byte) bool {
	if !bytes.Contains(data, []byte(`"lineage"`)) && !bytes.Contains(data, []byte(`"format_version"`)) {
		return false
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	if start, _ := decoder.Token(); start != json.Delim('{') {
		return false
	}
	for {
		var text json.RawMessage
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&text) != nil {
			return false
		}
		if (key == "lineage" || key == "format_version") && text[0] == '"' {
			return true
		}
	}
}

// ParseState returns the resources in raw state or in the output of `show -json`.
func ParseState(data []byte, file string) (*State, error) {
	at := model.Origin{File: file}
	atOffset := func(offset int64) model.Origin { return at.At(1 + bytes.Count(data[:offset], []byte("\n"))) }
	var state envelope
	err := json.Unmarshal(data, &state)
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		cause := errIncomplete
		if fault.Offset < int64(len(data)) {
			cause = errDamaged
		}
		return nil, atOffset(fault.Offset).Errorf("%w: %w", cause, err)
	}
	if fault, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, atOffset(fault.Offset).Errorf("this is no Terraform state: %s cannot be the JSON %s", cmp.Or(fault.Field, "it"), fault.Value)
	}
	switch {
	case err != nil:
		return nil, at.Errorf("this is no Terraform state: %w", err)
	case state.EncryptionVersion != "":
		return nil, at.Errorf("%w", errEncrypted)
	case state.Backend != nil:
		return nil, at.Errorf("this holds only the settings of a backend; give the project folder as the source, so that its state is pulled")
	case state.PlannedValues != nil:
		return nil, at.Errorf("this is a plan; expected state, as `terraform show -json` prints it when given no file")
	case strings.HasPrefix(state.FormatVersion, "0."), strings.HasPrefix(state.FormatVersion, "1."):
		shown := &State{File: file}
		state.Values.RootModule.addTo(shown)
		return shown, nil
	case state.Version == nil:
		return nil, at.Errorf("this is no Terraform state: expected version 4, or format_version 1")
	case *state.Version != 4:
		return nil, at.Errorf("the state has version %d; expected 4, which Terraform writes since 0.12", *state.Version)
	}
	return rawState(state.Resources, file), nil
}

type rawResource struct {
	Module    string `json:"module"`
	Mode      string `json:"mode"`
	Type      string `json:"type"`
	Name      string `json:"name"`
	Instances []struct {
		IndexKey   any             `json:"index_key"`
		Deposed    string          `json:"deposed"`
		Attributes json.RawMessage `json:"attributes"`
		Sensitive  [][]struct {
			Value any `json:"value"`
		} `json:"sensitive_attributes"`
	} `json:"instances"`
}

func rawState(raw []rawResource, file string) *State {
	state := &State{File: file}
	for _, r := range raw {
		for _, instance := range r.Instances {
			if instance.Deposed != "" {
				continue
			}
			sensitive := map[string]bool{}
			for _, path := range instance.Sensitive {
				if len(path) > 0 {
					sensitive[fmt.Sprint(path[0].Value)] = true
				}
			}
			state.add(r.Mode, &Resource{
				Type: r.Type, Name: r.Name, Module: r.Module, Key: instance.IndexKey,
				attributes: instance.Attributes, wrapped: true, sensitive: sensitive,
			})
		}
	}
	return state
}

type shownModule struct {
	Address   string        `json:"address"`
	Children  []shownModule `json:"child_modules"`
	Resources []struct {
		Mode      string          `json:"mode"`
		Type      string          `json:"type"`
		Name      string          `json:"name"`
		Index     any             `json:"index"`
		Deposed   string          `json:"deposed_key"`
		Values    json.RawMessage `json:"values"`
		Sensitive map[string]any  `json:"sensitive_values"`
	} `json:"resources"`
}

func (m *shownModule) addTo(state *State) {
	for _, r := range m.Resources {
		if r.Deposed != "" {
			continue
		}
		sensitive := map[string]bool{}
		for name, marks := range r.Sensitive {
			sensitive[name] = hasMark(marks)
		}
		state.add(r.Mode, &Resource{
			Type: r.Type, Name: r.Name, Module: m.Address, Key: r.Index, attributes: r.Values, sensitive: sensitive,
		})
	}
	for _, child := range m.Children {
		child.addTo(state)
	}
}

func hasMark(marks any) bool {
	switch marks := marks.(type) {
	case []any:
		return slices.ContainsFunc(marks, hasMark)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(marks)), hasMark)
	}
	return marks == true
}
