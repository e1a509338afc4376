package hclgen

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/emit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/input"
)

const (
	// DefaultMaxSize is the size of the largest file that Import takes unless told otherwise.
	DefaultMaxSize = 1 << 20

	maxImported = 10_000
)

// ImportOptions shapes the code that adopts what is on disk.
type ImportOptions struct {
	// Exclude holds glob patterns, relative to each path. One with no "/"
	// matches a name at any depth.
	Exclude []string
	// MaxSize is in bytes; zero means DefaultMaxSize.
	MaxSize        int64
	NoOwner        bool // leave owners and groups unmanaged
	NoImport       bool // write no import blocks, as for a child module
	ProviderBlocks bool // also write required_providers
}

// Import returns an ensure_dir, ensure_file or ensure_link resource, with its
// import block, for each of the paths and for all that is under them. It follows
// no symlink. What it has to leave out is named in a warning and in a comment.
func Import(paths []string, opts ImportOptions) (code string, warnings []string, err error) {
	for _, pattern := range opts.Exclude {
		if !doublestar.ValidatePattern(pattern) {
			return "", nil, fmt.Errorf("exclude: %q is not a glob pattern", pattern)
		}
	}
	if opts.MaxSize < 0 {
		return "", nil, fmt.Errorf("the size limit must be positive, not %d", opts.MaxSize)
	}
	opts.MaxSize = cmp.Or(opts.MaxSize, DefaultMaxSize)
	im := importer{opts: opts, labels: emit.Labels{}, seen: map[string]bool{}, users: map[uint32]string{}, groups: map[uint32]string{}}
	if opts.ProviderBlocks {
		im.blocks = append(im.blocks, requiredProviders(ensureProvider))
	}
	for _, path := range paths {
		if err := im.walk(path); err != nil {
			return "", nil, err
		}
	}
	if len(im.private) > 0 {
		im.warnings = append(im.warnings, "the code holds the content of files that not everyone may read, and so will Terraform's state: "+
			strings.Join(im.private, ", "))
	}
	return strings.Join(im.blocks, "\n"), im.warnings, nil
}

type importer struct {
	opts                      ImportOptions
	labels                    emit.Labels
	seen                      map[string]bool
	users, groups             map[uint32]string
	blocks, warnings, private []string
}

func (im *importer) walk(given string) error {
	if given == "" {
		return errors.New("a path is empty")
	}
	root, err := filepath.Abs(given)
	if err != nil {
		return err
	}
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		relative := strings.TrimPrefix(strings.TrimPrefix(path, root), "/")
		switch {
		case im.seen[path] || relative != "" && im.excluded(relative):
		case emit.CheckText(path) != nil:
			im.leaveOut(path, "Terraform would alter its name, which is not UTF-8 in normal form C")
		case len(im.seen) == maxImported:
			return fmt.Errorf("%s: there are more than %d paths; import less at a time, or manage the folder as an ensure_tree", root, maxImported)
		default:
			im.seen[path] = true
			return im.add(path, filepath.Join(filepath.Base(root), relative), entry)
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
}

func (im *importer) excluded(relative string) bool {
	return slices.ContainsFunc(im.opts.Exclude, func(pattern string) bool {
		if pattern = strings.TrimSuffix(pattern, "/"); !strings.Contains(pattern, "/") {
			return doublestar.MatchUnvalidated(pattern, filepath.Base(relative))
		}
		return doublestar.MatchUnvalidated(strings.TrimPrefix(pattern, "/"), relative)
	})
}

func (im *importer) leaveOut(path, reason string) {
	warning := fmt.Sprintf("%+q is left out: %s", path, reason)
	im.warnings = append(im.warnings, warning)
	im.blocks = append(im.blocks, emit.Comment(warning, 0))
}

func (im *importer) add(path, name string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil {
		return err
	}
	resourceType, args := "ensure_dir", append(emit.Object{{Key: "path", Value: path}}, im.metadata(info)...)
	switch {
	case info.Mode().IsRegular():
		data, err := readAtMost(path, im.opts.MaxSize)
		if errors.Is(err, input.ErrTooLarge) {
			im.leaveOut(path, err.Error())
			return nil
		}
		if err != nil {
			return err
		}
		if info.Mode()&0o004 == 0 && len(data) > 0 {
			im.private = append(im.private, emit.Printable(path))
		}
		resourceType, args = "ensure_file", append(args, contentArgument(data))
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		if err != nil {
			return err
		}
		if emit.CheckText(target) != nil {
			im.leaveOut(path, "Terraform would alter its target, which is not UTF-8 in normal form C")
			return nil
		}
		resourceType, args = "ensure_link", append(args, emit.Field{Key: "target", Value: target})
	case !info.IsDir():
		im.leaveOut(path, "it is not a file, a folder or a symlink")
		return nil
	}
	block := resourceBlock{resourceType: resourceType, label: im.labels.Next(name), args: args}
	if !im.opts.NoImport {
		block.importID = path
	}
	code, err := block.write()
	im.blocks = append(im.blocks, code)
	return err
}

func contentArgument(data []byte) emit.Field {
	if bytes.IndexByte(data, 0) >= 0 || emit.CheckText(string(data)) != nil {
		return emit.Field{Key: "content_base64", Value: base64.StdEncoding.EncodeToString(data)}
	}
	return emit.Field{Key: "content", Value: string(data)}
}

func readAtMost(path string, limit int64) ([]byte, error) {
	// The path may have become a symlink or a pipe since it was listed.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return input.Read(file, "it", limit)
}

func (im *importer) metadata(info fs.FileInfo) emit.Object {
	stat := info.Sys().(*syscall.Stat_t)
	var args emit.Object
	if info.Mode()&fs.ModeSymlink == 0 {
		args = append(args, emit.Field{Key: "mode", Value: fmt.Sprintf("%04o", stat.Mode&0o7777)})
	}
	if im.opts.NoOwner {
		return args
	}
	if im.users[stat.Uid] == "" {
		im.users[stat.Uid] = strconv.FormatUint(uint64(stat.Uid), 10)
		if owner, err := user.LookupId(im.users[stat.Uid]); err == nil {
			im.users[stat.Uid] = owner.Username
		}
	}
	if im.groups[stat.Gid] == "" {
		im.groups[stat.Gid] = strconv.FormatUint(uint64(stat.Gid), 10)
		if group, err := user.LookupGroupId(im.groups[stat.Gid]); err == nil {
			im.groups[stat.Gid] = group.Name
		}
	}
	return append(args, emit.Field{Key: "owner", Value: im.users[stat.Uid]}, emit.Field{Key: "group", Value: im.groups[stat.Gid]})
}
