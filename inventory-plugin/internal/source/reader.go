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
	"github.com/ensure-suite/terraform-provider-ensure/inventory-plugin/internal/value"
)

const maxNesting = 32

// reader walks the sources, and does all the reading and running. What it finds are the parts.
type reader struct {
	Options
	documents *document.Loader
	parts     []part
	skipped   bool
	indirect  []string
	// usesVarsFolders is a plugin source that reads group_vars and host_vars itself, or "".
	usesVarsFolders string

	nesting    int
	openConfig string // the outermost config whose sources are being read
	// These are what has been read so far.
	files    []fs.FileInfo
	projects []string
}

func (r *reader) found(p part) {
	p.config = r.openConfig
	r.parts = append(r.parts, p)
}

func (r *reader) hasRead(info fs.FileInfo) bool {
	return slices.ContainsFunc(r.files, func(read fs.FileInfo) bool { return os.SameFile(read, info) })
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

func (r *reader) source(ctx context.Context, path string) error {
	info, err := os.Stat(path)
	switch {
	case err != nil && strings.Contains(path, ","):
		r.found(part{path: path, add: func(b *builder) error { return addHostList(b.inv, path) }})
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return r.skip(missingSource(path))
	case err != nil:
		return r.skip(err)
	case info.IsDir() && terraform.IsProject(path), !info.IsDir() && strings.HasSuffix(path, ".tfstate"):
		return r.skip(r.terraform(ctx, path, &terraformSource{}))
	case info.IsDir():
		return r.folder(ctx, path)
	case isConfig(path):
		return r.config(ctx, path)
	case isOurLink(path, info):
		return r.config(ctx, filepath.Join(filepath.Dir(path), ConfigName))
	case isProgram(path, info):
		return r.skip(r.script(ctx, path))
	}
	return r.skip(r.file(path, info))
}

func missingSource(path string) error {
	if target, err := os.Readlink(path); err == nil {
		return fmt.Errorf("the source %s is a broken link to %s", path, target)
	}
	return fmt.Errorf("the source %s does not exist; expected a file, a folder, or hosts with a comma, as in \"web1,\"", path)
}

func addHostList(inv *model.Inventory, list string) error {
	at := model.Origin{File: list}
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		address, port, _ := model.SplitAddress(name)
		if strings.Contains(address, "[") { // ranges do not work here
			address, port = name, ""
		}
		if address == "" || inv.Host(address) != nil {
			continue
		}
		if err := inv.AddHosts(inv.Ungrouped, []string{address}, port, nil, at); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) folder(ctx context.Context, path string) error {
	if r.nesting == maxNesting {
		return fmt.Errorf("%s: folders are nested more than %d deep; does a link lead back to its own folder?", path, maxNesting)
	}
	r.nesting++
	defer func() { r.nesting-- }()
	entries, err := os.ReadDir(path)
	if err != nil {
		return r.skip(err)
	}
	for _, entry := range entries {
		ignored, err := r.Settings.ignores(entry.Name())
		if err == nil && !ignored {
			err = r.source(ctx, filepath.Join(path, entry.Name()))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// config reads each config once, since a folder that it lists may hold the script that leads back to it.
func (r *reader) config(ctx context.Context, path string) error {
	info, err := os.Stat(path)
	if err != nil || r.hasRead(info) {
		return r.skip(err)
	}
	r.files = append(r.files, info)
	sources, err := readConfig(path)
	if err != nil {
		return r.skip(err)
	}
	if r.openConfig == "" {
		r.openConfig = path
		defer func() { r.openConfig = "" }()
	}
	for _, source := range sources {
		switch _, missing := os.Stat(source.Path); {
		case errors.Is(missing, fs.ErrNotExist) && !strings.Contains(source.Path, ","):
			err = r.skip(source.Origin.Errorf("the source %s does not exist", source.Path))
		case source.Terraform != nil:
			err = r.skip(r.terraform(ctx, source.Path, source.Terraform))
		default:
			err = r.source(ctx, source.Path)
		}
		if err != nil {
			return err
		}
		r.indirect = append(r.indirect, folderOf(source.Path)...)
	}
	return nil
}

func (r *reader) file(path string, info fs.FileInfo) error {
	data, file, err := r.documents.Read(path)
	if err != nil {
		return err
	}
	r.files = append(r.files, info)
	if len(data) == 0 && filepath.Ext(path) == ".json" {
		return file.Errorf("the file is empty, as if the command that wrote it had failed; expected JSON")
	}
	switch formatOf(path, data) {
	case formatTOML:
		return r.plugin(file, "TOML")
	case formatState:
		state, err := terraform.ParseState(data, path)
		if err == nil {
			r.foundState(path, state, terraform.Options{})
		}
		return err
	case formatYAML:
		return r.yaml(data, file)
	}
	text, viaScript := string(data), r.openConfig != ""
	r.found(part{path: path, add: func(b *builder) error {
		parser := iniParser{inv: b.inv, viaScript: viaScript, afterPlugin: b.afterPlugin}
		return explainINI(parser.parse(text, file), path, text)
	}})
	return nil
}

func (r *reader) yaml(data []byte, file model.Origin) error {
	root, err := r.documents.Parse(data, file)
	if err != nil {
		return err
	}
	if name, line := pluginOf(root); name != "" {
		if groups := root.(*value.Map); !value.IsEmpty(groups.Get("use_vars_plugins")) {
			r.usesVarsFolders = file.File
		}
		return r.plugin(file.At(line), "the inventory plugin "+name)
	}
	r.found(part{path: file.File, add: func(b *builder) error { return ParseYAML(b.inv, root, file) }})
	return nil
}
