package hclgen

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/config"
	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
)

// UpdateOptions picks the calls that Update looks at, and shapes what it adds.
// The zero value picks every call in the file.
type UpdateOptions struct {
	OutputOptions

	Name          string // only the call with this label
	Dir           string // the module's folder; without Name, only the calls of it
	Dialect       Dialect
	ShortComments bool
}

// Finding is one way in which a call is behind its module.
type Finding struct {
	Module string `json:"module"` // the call's label
	Kind   string `json:"kind"`   // input, output or provider
	Name   string `json:"name"`
	// Added is true when Update has added it. Otherwise it is for the user to
	// put right, and Problem says what is wrong.
	Added   bool   `json:"added"`
	Problem string `json:"problem,omitempty"`
	// File and Line locate the problem, or the call, before the update.
	File string `json:"file"`
	Line int    `json:"line"`
}

// Updated is a file before and after Update. With no Findings its calls are current.
type Updated struct {
	Before, After []byte
	Findings      []Finding
	Warnings      []string
}

// Update returns the file at path with the required inputs, provider aliases and
// outputs that its module calls lack. It writes nothing. Text is only inserted,
// so every byte of the user's stays. The other files of the folder count too: an
// input may be set in an override file, and an output may stand anywhere.
func Update(path string, opts UpdateOptions) (*Updated, error) {
	path = filepath.Clean(path)
	if config.IsJSON(path) {
		return nil, fmt.Errorf("%s is JSON; only a file in HCL's native syntax can be updated", path)
	}
	if config.IsTofu(path) && opts.Dialect == "" {
		opts.Dialect = OpenTofu
	}
	text, err := config.ReadFile(path)
	if err != nil {
		return nil, err
	}
	caller, err := readCaller(config.File{Path: path, Text: text}, opts.Dialect)
	if err != nil {
		return nil, err
	}
	calls, err := pickCalls(caller, path, opts)
	if err != nil {
		return nil, err
	}
	result := &Updated{Before: text, Findings: []Finding{}}
	edit := &insertions{text: input.Text(text)}
	outputs := indexOutputs(caller)
	modules := map[string]*Module{}
	for _, call := range calls {
		dir := opts.Dir
		if dir == "" {
			dir, err = moduleDir(caller.Dir, call)
			if err != nil {
				return nil, err
			}
		}
		if modules[dir] == nil {
			modules[dir], err = ReadModule(dir, opts.Dialect)
			if err != nil {
				return nil, fmt.Errorf("module %q: %w", call.Name, err)
			}
			result.Warnings = append(result.Warnings, modules[dir].Warnings...)
		}
		r := review{module: modules[dir], call: caller.config.Find("module", call.Name), outputs: outputs, opts: opts, edit: edit}
		if err := r.run(); err != nil {
			return nil, err
		}
		result.Findings = append(result.Findings, r.findings...)
	}
	result.After = slices.Concat(text[:len(text)-len(edit.text)], edit.apply())
	return result, nil
}

// readCaller reads the folder of file, which counts whatever its name.
func readCaller(file config.File, dialect Dialect) (*Module, error) {
	dir := filepath.Dir(file.Path)
	all, err := config.List(dir)
	if err != nil {
		return nil, err
	}
	names, err := dialect.files(all)
	if err != nil {
		return nil, err
	}
	files, err := readFiles(dir, slices.DeleteFunc(names, func(name string) bool { return name == filepath.Base(file.Path) }))
	if err != nil {
		return nil, err
	}
	return decodeModule(dir, dialect, append([]config.File{file}, files...))
}

func pickCalls(caller *Module, path string, opts UpdateOptions) ([]ModuleCall, error) {
	var picked []ModuleCall
	var labels []string
	for _, call := range caller.Calls {
		if caller.config.Find("module", call.Name).Range.Filename != path {
			continue
		}
		labels = append(labels, call.Name)
		dir, err := moduleDir(caller.Dir, call)
		callsDir := opts.Dir == "" || err == nil && sameFile(dir, opts.Dir)
		if call.Name == opts.Name || opts.Name == "" && callsDir {
			picked = append(picked, call)
		}
	}
	switch {
	case len(picked) > 0:
		return picked, nil
	case len(labels) == 0:
		return nil, fmt.Errorf("%s declares no module call", path)
	case opts.Name != "":
		return nil, fmt.Errorf("%s has no module %q; it has: %s", path, opts.Name, strings.Join(labels, ", "))
	}
	return nil, fmt.Errorf("%s has no call of %s; name the one to compare with it: %s", path, opts.Dir, strings.Join(labels, ", "))
}
