// Package source finds out what each source is, and has the right reader add it to an inventory.
package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/document"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/model"
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/terraform"
)

const maxNesting = 32

// Options say how sources are read.
type Options struct {
	Keyring *document.Keyring
	// Workspace is for the Terraform projects whose config names none.
	Workspace string
	// Lint also collects surprising values.
	Lint bool
}

// Loaded is a finished inventory.
type Loaded struct {
	*model.Inventory
	// Dirs are the folders in which Ansible would look for group_vars and host_vars, in order.
	Dirs []string
	// Indirect are the folders of the sources that a config lists. Ansible does not look in those.
	Indirect []string
	// Documents reads more files with the same passwords, and adds to the same notes.
	Documents *document.Loader
}

// Load reads the sources in order. None is skipped: what cannot be read is an error.
func Load(ctx context.Context, paths []string, options Options) (*Loaded, error) {
	inv := model.New()
	l := &loader{
		Loaded:  Loaded{Inventory: inv, Documents: &document.Loader{Keyring: options.Keyring, Notes: &inv.Notes, Lint: options.Lint}},
		options: options,
		states:  terraform.NewImporter(inv),
	}
	for _, path := range paths {
		if err := l.source(ctx, path); err != nil {
			return nil, err
		}
		l.Dirs = append(l.Dirs, folderOf(path)...)
	}
	l.warnOfUnread()
	return &l.Loaded, inv.Finish()
}

// folderOf returns the folder that goes with a source, or none for a list of hosts.
func folderOf(path string) []string {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil
	case info.IsDir():
		return []string{filepath.Clean(path)}
	}
	return []string{filepath.Dir(path)}
}

type loader struct {
	Loaded
	options Options
	states  *terraform.Importer
	nesting int

	// These are what has been read so far.
	files    []fs.FileInfo
	projects []string
}

func (l *loader) hasRead(info fs.FileInfo) bool {
	return slices.ContainsFunc(l.files, func(read fs.FileInfo) bool { return os.SameFile(read, info) })
}

func (l *loader) source(ctx context.Context, path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil && strings.Contains(path, ","):
		return l.hostList(path)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the source %s does not exist; expected a file, a folder, or hosts with a comma, as in \"web1,\"", path)
	case err != nil:
		return err
	case info.IsDir() && terraform.IsProject(path), !info.IsDir() && strings.HasSuffix(path, ".tfstate"):
		return l.terraform(ctx, path, &terraformSource{})
	case info.IsDir():
		return l.folder(ctx, path)
	case isConfig(path):
		return l.config(ctx, path)
	case isScript(path, info):
		return l.config(ctx, filepath.Join(filepath.Dir(path), ConfigName))
	}
	return l.file(path, info)
}

func (l *loader) hostList(list string) error {
	at := model.Origin{File: list}
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		address, port, _ := model.SplitAddress(name)
		if strings.Contains(address, "[") { // ranges do not work here
			address, port = name, ""
		}
		if address == "" || l.Host(address) != nil {
			continue
		}
		if err := l.AddHosts(l.Ungrouped, []string{address}, port, nil, at); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) folder(ctx context.Context, path string) error {
	if l.nesting++; l.nesting > maxNesting {
		return fmt.Errorf("%s: folders are nested more than %d deep; does a link lead back to its own folder?", path, maxNesting)
	}
	defer func() { l.nesting-- }()
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if isIgnored(entry.Name()) {
			continue
		}
		if err := l.source(ctx, filepath.Join(path, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

// config reads each config once, since a folder that it lists may hold the script that leads back to it.
func (l *loader) config(ctx context.Context, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if l.hasRead(info) {
		return nil
	}
	l.files = append(l.files, info)
	sources, err := readConfig(path)
	if err != nil {
		return err
	}
	for _, source := range sources {
		if _, err := os.Stat(source.Path); errors.Is(err, fs.ErrNotExist) && !strings.Contains(source.Path, ",") {
			return source.Origin.Errorf("the source %s does not exist", source.Path)
		}
		if source.Terraform != nil {
			err = l.terraform(ctx, source.Path, source.Terraform)
		} else {
			err = l.source(ctx, source.Path)
		}
		if err != nil {
			return err
		}
		l.Indirect = append(l.Indirect, folderOf(source.Path)...)
	}
	return nil
}

func (l *loader) file(path string, info fs.FileInfo) error {
	data, file, err := l.Documents.Read(path)
	if err != nil {
		return err
	}
	l.files = append(l.files, info)
	if len(data) == 0 && filepath.Ext(path) == ".json" {
		return file.Errorf("the file is empty, as if the command that wrote it had failed; expected JSON")
	}
	switch formatOf(path, info, data) {
	case formatProgram:
		return file.Errorf("this source is a program, which only Ansible runs; give it to Ansible with an -i of its own")
	case formatTOML:
		return file.Errorf("TOML is not supported; `ansible-inventory --list --export --yaml` turns it into YAML")
	case formatState:
		resources, err := terraform.ParseState(data, path)
		if err != nil {
			return err
		}
		return l.states.Import(resources, path, terraform.Options{})
	case formatYAML:
		root, err := l.Documents.Parse(data, file)
		if err != nil {
			return err
		}
		return ParseYAML(l.Inventory, root, file)
	}
	err = ParseINI(l.Inventory, string(data), file)
	switch {
	case err != nil && slices.Contains(yamlExtensions, filepath.Ext(path)):
		return fmt.Errorf("%w; the file was read as INI, because its first line is neither a YAML key nor the start of JSON", err)
	case errors.Is(err, errLikeYAML) && filepath.Ext(path) != "":
		return fmt.Errorf("%w; give it the extension .yml, in lower case", err)
	}
	return err
}
