package hclgen

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ensure-suite/terraform-provider-ensure/shared/engine"
	"github.com/ensure-suite/terraform-provider-ensure/shared/hclgen/internal/emit"
	"github.com/ensure-suite/terraform-provider-ensure/shared/kind"
	"github.com/ensure-suite/terraform-provider-ensure/shared/state"
)

// DefaultMaxSize is the size of the largest file whose content Import writes
// into the code, unless told otherwise.
const DefaultMaxSize = 1 << 20

// ImportOptions shapes the code that adopts what is on disk.
type ImportOptions struct {
	// Exclude holds glob patterns, relative to each path. One with no "/"
	// matches a name at any depth.
	Exclude []string
	// MaxSize is in bytes. Zero means DefaultMaxSize, or with SourceDir no limit.
	MaxSize        int64
	NoOwner        bool // leave owners and groups unmanaged
	NoImport       bool // write no import blocks, as for a child module
	ProviderBlocks bool // also write required_providers

	// SourceDir is a folder of this machine to which each file is copied, under
	// its whole path, so that the code has a source in place of content. If it
	// is relative, the code is to be saved in the working directory.
	SourceDir string
	// Tree makes one ensure_tree of each path that is a folder. It needs SourceDir.
	Tree bool
	// SSH is the ssh attribute of each resource, for a host that is not this machine.
	SSH map[string]any
}

// An ImportHost is the machine whose files are adopted: an [*engine.Engine], or
// the Host of package remote.
type ImportHost interface {
	Observe(context.Context, kind.Spec) (engine.Observation, error)
	List(context.Context, engine.Selector) ([]state.Entry, error)
	ReadDir(ctx context.Context, path string) ([]engine.Observation, error)
	ReadChunk(ctx context.Context, path string, offset int64) (data []byte, more bool, err error)
}

// Import is [ImportFrom] for this machine and the user's state file.
func Import(paths []string, opts ImportOptions) (code string, warnings []string, err error) {
	host, err := engine.New(engine.Config{})
	if err != nil {
		return "", nil, err
	}
	return ImportFrom(context.Background(), host, paths, opts)
}

// ImportFrom returns an ensure_dir, ensure_file or ensure_link resource, with its
// import block, for each of the paths and for all that is under them. It follows
// no symlink, and never reads a file that has a sensitive claim. What it leaves
// out is named in a warning and in a comment. It overwrites nothing in SourceDir,
// and after an error has added nothing to it.
func ImportFrom(ctx context.Context, host ImportHost, paths []string, opts ImportOptions) (code string, warnings []string, err error) {
	if err := opts.check(); err != nil {
		return "", nil, err
	}
	found, err := survey(ctx, host, paths, opts)
	if err != nil {
		return "", nil, err
	}
	im := importer{host: host, opts: opts, labels: emit.Labels{}}
	if opts.ProviderBlocks {
		im.blocks = append(im.blocks, requiredProviders(ensureProvider))
	}
	for _, items := range found {
		if err := im.add(ctx, items); err != nil {
			return "", nil, err
		}
	}
	if opts.SourceDir != "" {
		if err := copySources(ctx, host, found, opts); err != nil {
			return "", nil, err
		}
	}
	return strings.Join(im.blocks, "\n"), importWarnings(found, opts), nil
}

func (o ImportOptions) check() error {
	for _, pattern := range o.Exclude {
		if !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("exclude: %q is not a glob pattern", pattern)
		}
	}
	switch {
	case o.MaxSize < 0:
		return fmt.Errorf("the size limit must be positive, not %d", o.MaxSize)
	case o.Tree && o.SourceDir == "":
		return errors.New("a tree needs a folder for its source")
	}
	return emit.CheckText(o.SourceDir)
}

func importWarnings(found [][]item, opts ImportOptions) (warnings []string) {
	var private []string
	for _, items := range found {
		for _, it := range items {
			switch {
			case it.leftOut != "":
				warnings = append(warnings, it.omission())
			case it.private && it.Type == state.TypeFile && it.Size > 0:
				private = append(private, emit.Printable(it.Path))
			}
		}
	}
	const mostNamed = 20
	if len(private) > mostNamed {
		private = append(private[:mostNamed], fmt.Sprintf("and %d more", len(private)-mostNamed))
	}
	names := strings.Join(private, ", ")
	switch {
	case len(private) == 0:
		return warnings
	case opts.SourceDir != "":
		return append(warnings, opts.SourceDir+" holds copies of files that not everyone may read, so keep them out of version control: "+names)
	}
	return append(warnings, "the code holds the content of files that not everyone may read, and so will Terraform's state: "+names)
}
