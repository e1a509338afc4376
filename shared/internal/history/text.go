package history

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
)

func (s *Store) textPath(sum string) string { return s.path("text", filepath.Base(sum)) }

// onDisk is the room that a file takes.
func onDisk(size int64) int64 {
	const block = 4096
	return (size/block + 1) * block
}

// fits reports whether a text is small enough to keep. One write may fill half
// of the history.
func (s *Store) fits(size int64) bool {
	return size <= s.Limits.FileSize && s.added+onDisk(size) <= s.Limits.Size/2
}

// Reserve counts a text that is held in memory against what one write may keep.
func (s *Store) Reserve(size int64) { s.added += onDisk(size) }

// keep stores a text, in place of a damaged copy too, and returns its digest.
func (s *Store) keep(content *view.Content) (sum string, err error) {
	data, err := content.Peek()
	if err != nil {
		return "", err
	}
	sum = digest.Of(data)
	if s.Text(sum) != nil {
		return sum, nil
	}
	if err := s.makeDirs(); err != nil {
		return sum, err
	}
	path := s.textPath(sum)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		return sum, errors.Join(err, os.RemoveAll(path))
	}
	s.newTexts = append(s.newTexts, path)
	s.added += onDisk(int64(len(data)))
	s.Size += onDisk(int64(len(data)))
	return sum, nil
}

// Text returns the text that has a digest, or nil if it is not kept.
func (s *Store) Text(sum string) *view.Content {
	if sum == digest.Of("") {
		return view.InMemory(nil)
	}
	data, err := fsys.ReadFile(s.textPath(sum), view.MaxEditSize)
	if err != nil || digest.Of(data) != sum {
		return nil
	}
	return view.InMemory(data)
}
