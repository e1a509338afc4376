// Package upload reads sources that live on Ansible's controller. The action
// plugin sends their listings, and the bytes of only some files; the module
// answers with the digests that it still needs.
package upload

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/ensure-suite/terraform-provider-ensure/shared/source"
)

// ErrNotSent is returned for a listed file whose bytes are still on the controller.
var ErrNotSent = errors.New("the source has not been uploaded")

// Sources is a source.Reader over what the action plugin sent.
type Sources struct {
	Listings []Listing `json:"listings"`
	// Offsets says where in the pack the bytes with each digest start.
	Offsets map[string]int64 `json:"offsets"`
	// The pack is the file PackFile if that is set, else Pack.
	Pack     []byte `json:"pack"`
	PackFile string `json:"pack_file"`
	// Paths says which file has a digest, for bytes that are not in the pack:
	// this host is the controller, or the file came in a transfer of its own.
	Paths map[string]string `json:"paths"`

	mu      sync.Mutex
	files   map[[2]string]source.File
	missing map[string]bool
}

// A Listing is one source, less what is excluded.
type Listing struct {
	Path    string        `json:"path"`
	Exclude []string      `json:"exclude"`
	Files   []source.File `json:"files"`
}

var _ source.Reader = (*Sources)(nil)

// List returns the controller's listing.
func (s *Sources) List(_ context.Context, path string, exclude []string) ([]source.File, error) {
	for _, listing := range s.Listings {
		isFile := len(listing.Files) == 1 && listing.Files[0].Type == "file"
		if listing.Path == path && (isFile || slices.Equal(listing.Exclude, exclude)) {
			return slices.Clone(listing.Files), nil
		}
	}
	return nil, fmt.Errorf("%s on the controller: %w", path, fs.ErrNotExist)
}

// Open reads a file from the pack. One that is not there is noted as missing.
func (s *Sources) Open(_ context.Context, path, name string) (io.ReadCloser, error) {
	file, listed := s.find(path, name)
	switch {
	case !listed:
		return nil, fmt.Errorf("%s in %s on the controller: %w", name, path, fs.ErrNotExist)
	case !s.Has(file):
		s.Want(file)
		return nil, ErrNotSent
	}
	if path, here := s.Paths[file.SHA256]; here {
		return os.Open(path)
	}
	offset := s.Offsets[file.SHA256]
	if s.PackFile == "" {
		return io.NopCloser(io.NewSectionReader(bytes.NewReader(s.Pack), offset, file.Size)), nil
	}
	pack, err := os.Open(s.PackFile)
	if err != nil {
		return nil, err
	}
	return struct {
		io.Reader
		io.Closer
	}{io.NewSectionReader(pack, offset, file.Size), pack}, nil
}

func (s *Sources) find(path, name string) (source.File, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.files == nil {
		s.files = map[[2]string]source.File{}
		for _, listing := range s.Listings {
			for _, file := range listing.Files {
				s.files[[2]string{listing.Path, file.Name}] = file
			}
		}
	}
	file, ok := s.files[[2]string{path, name}]
	return file, ok
}

// Has reports whether all the bytes of file are at hand.
func (s *Sources) Has(file source.File) bool {
	_, sent := s.Offsets[file.SHA256]
	return sent || s.Paths[file.SHA256] != "" || file.Size == 0
}

// Want notes that the bytes of file are missing.
func (s *Sources) Want(file source.File) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.missing == nil {
		s.missing = map[string]bool{}
	}
	s.missing[file.SHA256] = true
}

// Missing returns the digests to ask the controller for. A nil s has none.
func (s *Sources) Missing() []string {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.missing))
}
