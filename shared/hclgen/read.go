package hclgen

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/config"
)

// ReadModule reads the module in dir, and none of its subfolders. Blocks and
// arguments that it does not know are passed over. An error in a file shows the
// source line, and wraps hcl.Diagnostics.
func ReadModule(dir string, dialect Dialect) (*Module, error) {
	m, err := readDeclarations(dir, dialect)
	if err != nil {
		return nil, err
	}
	trace := newSensitivity(m, nil)
	for i := range m.Outputs {
		m.Outputs[i].Sensitive = trace.output(m.Outputs[i].Name)
	}
	return m, nil
}

func readDeclarations(dir string, dialect Dialect) (*Module, error) {
	all, err := config.List(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist) && (registryAddress.MatchString(dir) || strings.Contains(dir, ":")):
		return nil, fmt.Errorf("expected the folder of a module: %w; nothing is downloaded, so for an address run `terraform init` and read its copy in .terraform/modules", err)
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("expected the folder of a module: %w", err)
	case errors.Is(err, syscall.ENOTDIR):
		return nil, fmt.Errorf("%s is a file; expected the folder of a module", dir)
	case err != nil:
		return nil, err
	}
	names, err := dialect.files(all)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s is not a module: it has no .tf or .tf.json file", dir)
	}
	files, err := readFiles(dir, names)
	if err != nil {
		return nil, err
	}
	m, err := decodeModule(dir, dialect, files)
	if err == nil && dialect == "" && len(names) < len(all) && !config.IsTofu(names[0]) {
		m.Warnings = append(m.Warnings, fmt.Sprintf("%s has .tofu files, which were left out as Terraform leaves them; the dialect %q reads them", dir, OpenTofu))
	}
	return m, err
}

func readFiles(dir string, names []string) ([]config.File, error) {
	files := make([]config.File, len(names))
	for i, name := range names {
		path := filepath.Join(dir, name)
		text, err := config.ReadFile(path)
		if err != nil {
			return nil, err
		}
		files[i] = config.File{Path: path, Text: text}
	}
	return files, nil
}
