// Package source reads the files that `source` options name. A front whose
// sources are on another machine gives the engine a Reader of its own.
package source

import (
	"context"
	"io"
)

// A File describes one thing in a source.
type File struct {
	// Name is relative to the source, which is itself ".".
	Name string `json:"name"`
	// Type is "file", "dir" or "link".
	Type string `json:"type"`
	// Mode holds the permission bits.
	Mode   uint32 `json:"mode"`
	Size   int64  `json:"size,omitempty"`
	SHA256 string `json:"sha256,omitempty"`
	Target string `json:"target,omitempty"`
	// Sensitive makes the copy a secret too. The engine knows that of its own
	// machine's files; a Reader sets it for others.
	Sensitive bool `json:"sensitive,omitempty"`
}

// A Reader gives access to sources. It may be used concurrently.
type Reader interface {
	// List describes path, following a symlink there. For a directory it goes
	// on with all that is inside and not excluded, parents first.
	List(ctx context.Context, path string, exclude []string) ([]File, error)
	// Open reads one listed file. It is called only for bytes that are needed,
	// and the engine checks them against the listed digest.
	Open(ctx context.Context, path, name string) (io.ReadCloser, error)
}
