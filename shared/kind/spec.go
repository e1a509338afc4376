// Package kind holds the typed specs that fronts give to the engine, and the
// contract that a plugin kind implements.
package kind

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// Decode returns the valid spec that values describe: `kind` and its options.
func Decode(values map[string]any) (Spec, error) {
	name, _ := values["kind"].(string)
	if name == "" {
		return nil, option.Errorf("kind", "is required: one of %s, or a plugin's name", strings.Join(Names(), ", "))
	}
	values = maps.Clone(values)
	delete(values, "kind")
	spec := New(name)
	if custom, ok := spec.(*Custom); ok {
		values = custom.nestOptions(values)
	}
	if err := spec.Options().Decode(values); err != nil {
		return nil, err
	}
	return spec, Validate(spec)
}

// Encode returns values that Decode reads back. Text that is not UTF-8 does
// not survive a further encoding as JSON.
func Encode(spec Spec) map[string]any {
	values := spec.Options().Encode()
	values["kind"] = spec.Kind()
	return values
}

// Validate reports every fault that shows without looking at the host. Faults
// in one option are *option.Error.
func Validate(spec Spec) error {
	errs := []error{spec.Options().Check()}
	switch own := spec.(type) {
	case interface{ check() error }:
		errs = append(errs, own.check())
	case interface{ asPart() *Part }:
		errs = append(errs, checkPart(spec.Base(), own.asPart()))
	}
	if foreign, ok := spec.(interface{ Check() error }); ok {
		errs = append(errs, foreign.Check())
	}
	return errors.Join(errs...)
}

// A List is specs that read and write themselves as JSON.
type List []Spec

// MarshalJSON writes each spec as Encode gives it.
func (l List) MarshalJSON() ([]byte, error) {
	encoded := make([]map[string]any, len(l))
	for i, spec := range l {
		encoded[i] = Encode(spec)
	}
	return json.Marshal(encoded)
}

// UnmarshalJSON reads each spec as Decode does.
func (l *List) UnmarshalJSON(data []byte) error {
	var encoded []map[string]any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&encoded); err != nil {
		return err
	}
	*l = make(List, len(encoded))
	for i, values := range encoded {
		var err error
		(*l)[i], err = Decode(values)
		if err != nil {
			return fmt.Errorf("resource %d: %w", i+1, err)
		}
	}
	return nil
}
