// Package kind holds the typed specs that fronts give to the engine, and the
// contract that a plugin kind implements.
package kind

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/option"
)

// A Spec says what should hold for one path. It is a pointer to one of this
// package's types.
type Spec interface {
	// Kind is the name that apply files and claims use.
	Kind() string
	Base() *Common
	// Options binds the option names to the spec's fields.
	Options() option.Set
	// check reports what the options alone cannot: bad syntax, and options
	// that need or exclude each other.
	check() error
}

// The values of Common.State.
const (
	Present = "present"
	Absent  = "absent"
	// Forgotten drops the claim and leaves the path alone.
	Forgotten = "forgotten"
)

// Common holds the options of every kind.
type Common struct {
	Path string
	// State is Present when empty.
	State string
	// Manager is the engine's default when empty.
	Manager  string
	Takeover bool
}

// Base returns c.
func (c *Common) Base() *Common { return c }

// Wanted reports whether the state is Present.
func (c *Common) Wanted() bool { return c.State == "" || c.State == Present }

func (c *Common) options(pathDoc string, own ...option.Set) option.Set {
	path := option.Option{Name: "path", Aliases: []string{"dest"}, Required: true, Field: &c.Path,
		Doc: pathDoc + " A leading `~` is the home directory."}
	return slices.Concat(option.Set{path}, slices.Concat(own...), option.Set{
		{Name: "state", Choices: []string{Present, Absent, Forgotten}, Field: &c.State,
			Doc: "`present` (the default), `absent` to remove, or `forgotten` to drop the claim and leave the path alone."},
		{Name: "manager", Field: &c.Manager,
			Doc: "Who claims this. The default is the tool in use: `terraform`, `ansible` or `cli`."},
		{Name: "takeover", Field: &c.Takeover,
			Doc: "Take a claim from another manager instead of failing."},
	})
}

// Names returns the built-in kinds.
func Names() []string { return []string{"dir", "file", "line", "mode", "block", "link", "tree"} }

// New returns an empty spec. Any name but a built-in one gives a *Custom.
func New(name string) Spec {
	for _, spec := range []Spec{&Dir{}, &File{}, &Line{}, &Mode{}, &Block{}, &Link{}, &Tree{}} {
		if spec.Kind() == name {
			return spec
		}
	}
	return &Custom{Name: name}
}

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
	var pathErr error
	switch path := spec.Base().Path; {
	case path == "":
		pathErr = option.Errorf("path", "must not be empty")
	case strings.Contains(path, "\x00"):
		pathErr = option.Errorf("path", "must not hold a NUL byte")
	case strings.HasSuffix(path, "/") && !slices.Contains([]string{"dir", "tree", "mode"}, spec.Kind()):
		pathErr = option.Errorf("path", "ends in a slash, as a directory does; add the file's name")
	}
	return errors.Join(pathErr, spec.Options().Check(), spec.check())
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
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	decoder.UseNumber()
	if err := decoder.Decode(&encoded); err != nil {
		return err
	}
	*l = make(List, len(encoded))
	for i, values := range encoded {
		var err error
		if (*l)[i], err = Decode(values); err != nil {
			return fmt.Errorf("resource %d: %w", i+1, err)
		}
	}
	return nil
}
