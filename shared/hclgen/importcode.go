package hclgen

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/emit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// An importer writes the resources for what a survey has found.
type importer struct {
	host   ImportHost
	opts   ImportOptions
	labels emit.Labels
	blocks []string
}

// add writes the resources for one given path, which is the first of the items.
func (im *importer) add(ctx context.Context, items []item) error {
	asTree := im.opts.isTree(items)
	for _, it := range items {
		var err error
		label := filepath.Join(filepath.Base(items[0].Path), it.name)
		switch {
		case it.leftOut != "":
			im.blocks = append(im.blocks, emit.Comment(it.omission(), 0))
		case !asTree:
			err = im.addOne(ctx, it, label)
		case it.name == ".":
			err = im.write("ensure_tree", label, it, append(im.source(it), im.treeAttributes(items)...), nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (o ImportOptions) isTree(items []item) bool {
	return o.Tree && len(items) > 0 && items[0].Type == state.TypeDir
}

func (im *importer) addOne(ctx context.Context, it item, label string) error {
	args := im.owners([]item{it})
	if it.Type == state.TypeLink {
		return im.write("ensure_link", label, it, nil, append(args, emit.Field{Key: "target", Value: string(it.Value)}))
	}
	args = append(common("mode", []item{it}, modeOf), args...)
	switch {
	case it.Type == state.TypeDir:
		return im.write("ensure_dir", label, it, nil, args)
	case im.opts.SourceDir != "":
		return im.write("ensure_file", label, it, im.source(it), args)
	}
	var content bytes.Buffer
	if err := readFile(ctx, im.host, it, &content); err != nil {
		return err
	}
	return im.write("ensure_file", label, it, nil, append(args, contentArgument(content.Bytes())))
}

// write adds a resource. The arguments that the provider cannot read off the
// disk, inID, go into the import's ID too, so that the first plan
// changes nothing.
func (im *importer) write(resourceType, label string, it item, inID, args emit.Object) error {
	path := emit.Object{{Key: "path", Value: it.Path}}
	var ssh emit.Object
	if im.opts.SSH != nil {
		ssh = emit.Object{{Key: "ssh", Value: im.opts.SSH}}
	}
	block := resourceBlock{resourceType: resourceType, label: im.labels.Next(label), args: slices.Concat(path, inID, args, ssh)}
	switch {
	case im.opts.NoImport:
	case inID == nil && ssh == nil:
		block.importID = it.Path
	default:
		block.importAttributes = slices.Concat(path, inID, ssh)
	}
	code, err := block.write()
	im.blocks = append(im.blocks, code)
	return err
}

func (im *importer) source(it item) emit.Object {
	copied := filepath.Join(im.opts.SourceDir, it.Path)
	if filepath.IsAbs(copied) {
		return emit.Object{{Key: "source", Value: copied}}
	}
	inModule := `"${path.module}/` + strings.TrimPrefix(emit.Quote(copied), `"`)
	return emit.Object{{Key: "source", Value: emit.Raw(inModule)}}
}

// treeAttributes sets only what all members share. The rest stays unmanaged.
func (im *importer) treeAttributes(items []item) emit.Object {
	var kept, files, dirs []item
	for _, it := range items {
		if it.leftOut != "" {
			continue
		}
		kept = append(kept, it)
		switch it.Type {
		case state.TypeFile:
			files = append(files, it)
		case state.TypeDir:
			dirs = append(dirs, it)
		}
	}
	return slices.Concat(common("mode", files, modeOf), common("dir_mode", dirs, modeOf), im.owners(kept))
}

func (im *importer) owners(items []item) emit.Object {
	if im.opts.NoOwner {
		return nil
	}
	return slices.Concat(
		common("owner", items, func(it item) string { return it.Owner }),
		common("group", items, func(it item) string { return it.Group }),
	)
}

// common returns an argument with the value that all the items have, or none.
func common(key string, items []item, value func(item) string) emit.Object {
	if len(items) == 0 || slices.ContainsFunc(items, func(it item) bool { return value(it) != value(items[0]) }) {
		return nil
	}
	return emit.Object{{Key: key, Value: value(items[0])}}
}

func modeOf(it item) string { return fmt.Sprintf("%04o", it.Mode) }

func contentArgument(data []byte) emit.Field {
	if bytes.IndexByte(data, 0) >= 0 || emit.CheckText(string(data)) != nil {
		return emit.Field{Key: "content_base64", Value: base64.StdEncoding.EncodeToString(data)}
	}
	return emit.Field{Key: "content", Value: string(data)}
}
