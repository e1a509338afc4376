package hclgen

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/emit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/glob"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

const (
	maxImported = 10_000
	// The bits by which anyone may read a file, and enter a directory.
	othersRead, othersEnter = 0o004, 0o001
)

// An item is one path that an import has come upon.
type item struct {
	engine.Observation
	// name is the path below the one that was given, which is itself ".".
	name string
	// private is true if not everyone may read it, by its own mode or by that of
	// a directory above it.
	private bool
	// leftOut is the reason why it is not imported, if there is one.
	leftOut string
}

func (it item) omission() string { return fmt.Sprintf("%+q is left out: %s", it.Path, it.leftOut) }

type surveyor struct {
	host ImportHost
	opts ImportOptions
	// sensitive holds the real paths that have a sensitive claim.
	sensitive map[string]bool
	seen      map[string]bool
	items     []item
}

// survey lists, for each path, all that is under it, parents first. It reads no file.
func survey(ctx context.Context, host ImportHost, paths []string, opts ImportOptions) ([][]item, error) {
	entries, err := host.List(ctx, engine.Selector{})
	if err != nil {
		return nil, fmt.Errorf("cannot tell which files are sensitive: %w", err)
	}
	s := surveyor{host: host, opts: opts, sensitive: map[string]bool{}, seen: map[string]bool{}}
	for _, entry := range entries {
		s.sensitive[entry.Path] = slices.ContainsFunc(entry.Claims, func(c state.Claim) bool { return c.Sensitive })
	}
	found := make([][]item, len(paths))
	for i, path := range paths {
		root, err := s.root(ctx, path)
		if err != nil {
			return nil, err
		}
		s.items = nil
		if err := s.walk(ctx, root); err != nil {
			return nil, err
		}
		found[i] = s.items
	}
	return found, nil
}

// observe asks about a link, which is the kind that follows no final symlink.
func (s *surveyor) observe(ctx context.Context, path string) (engine.Observation, error) {
	return s.host.Observe(ctx, &kind.Link{Common: kind.Common{Path: path}})
}

func (s *surveyor) root(ctx context.Context, path string) (item, error) {
	if path == "" {
		return item{}, errors.New("a path is empty")
	}
	seen, err := s.observe(ctx, filepath.Clean(path))
	if err != nil {
		return item{}, err
	}
	if seen.Type == "" {
		return item{}, &fs.PathError{Op: "import", Path: seen.Path, Err: syscall.ENOENT}
	}
	root := item{Observation: seen, name: "."}
	for dir := seen.RealPath; dir != filepath.Dir(dir) && !root.private; {
		dir = filepath.Dir(dir)
		above, err := s.observe(ctx, dir)
		if err != nil {
			return item{}, err
		}
		root.private = above.Mode&othersEnter == 0
	}
	return root, nil
}

func (s *surveyor) walk(ctx context.Context, it item) error {
	if s.seen[it.Path] || s.isSourceDir(it) {
		return nil
	}
	if len(s.seen) == maxImported && !s.opts.Tree {
		return fmt.Errorf("%s: there are more than %d paths; import less at a time, or manage the folder as an ensure_tree", it.Path, maxImported)
	}
	s.seen[it.Path] = true
	isDir := it.Type == state.TypeDir
	it.private = it.private || isDir && it.Mode&othersEnter == 0 || !isDir && it.Mode&othersRead == 0
	it.leftOut = s.reasonToLeaveOut(it)
	s.items = append(s.items, it)
	if !isDir || it.leftOut != "" {
		return nil
	}
	entries, err := s.host.ReadDir(ctx, it.RealPath)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		base := filepath.Base(entry.Path)
		child := item{Observation: entry, name: filepath.Join(it.name, base), private: it.private}
		child.Path = filepath.Join(it.Path, base)
		if glob.Excludes(s.opts.Exclude, child.name) {
			continue
		}
		if err := s.walk(ctx, child); err != nil {
			return err
		}
	}
	return nil
}

// isSourceDir keeps a second run from importing the copies of the first.
func (s *surveyor) isSourceDir(it item) bool {
	return it.Type == state.TypeDir && s.opts.SourceDir != "" && s.opts.SSH == nil && sameFile(it.RealPath, s.opts.SourceDir)
}

func (s *surveyor) reasonToLeaveOut(it item) string {
	switch {
	case emit.CheckText(it.Path) != nil:
		return "Terraform would alter its name, which is not UTF-8 in normal form C"
	case it.Type == state.TypeDir:
		return ""
	case it.Type == state.TypeLink && emit.CheckText(string(it.Value)) != nil:
		return "Terraform would alter its target, which is not UTF-8 in normal form C"
	case it.Type == state.TypeLink:
		return ""
	case it.Type != state.TypeFile:
		return "it is not a file, a folder or a symlink"
	case s.sensitive[it.RealPath]:
		return "it has a sensitive claim; manage it with content_wo, or with source and sensitive"
	case s.sensitive[backupOf(it.RealPath)]:
		return "it is a backup of a file that has a sensitive claim"
	case it.Size > s.opts.sizeLimit():
		return fmt.Sprintf("it is larger than the limit of %d bytes", s.opts.sizeLimit())
	}
	return ""
}

// backupSuffix matches what the option backup, and editors, add to a name.
var backupSuffix = regexp.MustCompile(`(\.[0-9][-0-9T:@._Z]*)?~$`)

func backupOf(path string) string { return backupSuffix.ReplaceAllString(path, "") }

func (o ImportOptions) sizeLimit() int64 {
	switch {
	case o.MaxSize > 0:
		return o.MaxSize
	case o.SourceDir != "":
		return math.MaxInt64
	}
	return DefaultMaxSize
}

// readFile writes the bytes of a file to w. It gives up on one that has grown
// well past the size that the survey saw.
func readFile(ctx context.Context, host ImportHost, it item, w io.Writer) error {
	var size int64
	for more := true; more; {
		data, again, err := host.ReadChunk(ctx, it.RealPath, size)
		if err != nil {
			return err
		}
		size, more = size+int64(len(data)), again
		if size > it.Size && more {
			return fmt.Errorf("%s grew while it was being read; exclude it, or run the command again", it.Path)
		}
		if _, err := w.Write(data); err != nil {
			return err
		}
	}
	return nil
}
