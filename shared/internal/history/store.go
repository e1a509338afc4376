package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/digest"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/view"
)

// Suffix makes the directory's path of the state file's.
const Suffix = ".history"

// Limits bound a history.
type Limits struct {
	Age      time.Duration `json:"age"`
	Size     int64         `json:"size"`
	FileSize int64         `json:"file_size"`
}

var defaults = Limits{Age: 90 * 24 * time.Hour, Size: 64 << 20, FileSize: 1 << 20}

// Usage lets a write tell whether to prune without reading the log.
type Usage struct {
	Version int    `json:"version"`
	Limits  Limits `json:"limits"`
	// Size is what the log and the texts take up, and Oldest the time of the first run.
	Size   int64     `json:"size"`
	Oldest time.Time `json:"oldest,omitzero"`
}

// A Store is one history directory.
type Store struct {
	Usage
	dir string
	// isCounted is false if usage.json was missing or damaged.
	isCounted bool
	// added counts the bytes of the texts that this store has written.
	added int64
}

// Open reads the usage of the history beside a state file, which need not exist.
// It refuses one that another user could have written.
func Open(stateFile string) (*Store, error) {
	s := &Store{dir: stateFile + Suffix}
	for _, path := range []string{stateFile, s.dir} {
		if info, _ := fsys.Lstat(path); info.Type != fsys.Missing && info.UID != os.Geteuid() {
			return nil, fmt.Errorf("%s belongs to user %d, and only that user can use its history", path, info.UID)
		}
	}
	data, _ := fsys.ReadFile(s.path("usage.json"), 1<<20)
	s.isCounted = json.Unmarshal(data, &s.Usage) == nil && min(s.Limits.Size, s.Limits.FileSize, int64(s.Limits.Age)) > 0
	if s.Version > version {
		return nil, fmt.Errorf("%s was written by a newer release (version %d); upgrade ensure", s.dir, s.Version)
	}
	if !s.isCounted {
		s.Usage = Usage{Version: version, Limits: defaults}
	}
	return s, nil
}

func (s *Store) path(names ...string) string { return filepath.Join(s.dir, filepath.Join(names...)) }

func (s *Store) makeDirs() error {
	if info, _ := fsys.Lstat(s.path("text")); info.Type == fsys.Dir {
		return nil
	}
	if err := os.Mkdir(s.dir, 0o700); err == nil {
		s.isCounted = true
	}
	return os.Mkdir(s.path("text"), 0o700)
}

// saveUsage writes over the old text, since truncating a file makes ext4 flush it.
func (s *Store) saveUsage() error {
	data, _ := json.Marshal(s.Usage) // numbers cannot fail
	file, err := os.OpenFile(s.path("usage.json"), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	n, err := fmt.Fprintf(file, "%-255s\n", data)
	if err == nil && !s.isCounted {
		err = file.Truncate(int64(n))
	}
	return errors.Join(err, file.Close())
}

// Records returns the log, and a warning if some of it is damaged.
func (s *Store) Records() (records []Record, warning string, err error) {
	data, err := fsys.ReadFile(s.path("runs.jsonl"), 4*max(s.Limits.Size, defaults.Size))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, "", nil
	}
	damaged := 0
	for line := range bytes.Lines(data) {
		var r Record
		switch {
		case len(bytes.TrimSpace(line)) == 0:
		case json.Unmarshal(line, &r) != nil || r.Version != version || !hasAbsolutePaths(r):
			damaged++
		default:
			for i := range r.Changes {
				r.Changes[i].After.Serial = len(records)
			}
			records = append(records, r)
		}
	}
	if damaged > 0 {
		warning = fmt.Sprintf("%d lines of %s are damaged, so some changes are missing from the history", damaged, s.path("runs.jsonl"))
	}
	return records, warning, err
}

func hasAbsolutePaths(r Record) bool {
	for _, c := range r.Changes {
		if !filepath.IsAbs(string(c.Path)) {
			return false
		}
	}
	return true
}

// Append adds a record to the log, and returns a function that takes it off again.
func (s *Store) Append(r Record) (takeBack func(), err error) {
	r.Version = version
	line := encode(r)
	if int64(len(line)) > s.Limits.Size/4 {
		r.Changes, r.Actions = nil, append(r.Actions, fmt.Sprintf("changed %d paths, too many to list", len(r.Changes)))
		line = encode(r)
	}
	if err := s.makeDirs(); err != nil {
		return nil, err
	}
	log, err := os.OpenFile(s.path("runs.jsonl"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	before, _ := fsys.Lstat(log.Name())
	takeBack = func() { _ = os.Truncate(log.Name(), before.Size) }
	_, err = log.Write(line)
	if err := errors.Join(err, log.Close()); err != nil {
		takeBack()
		return nil, err
	}
	s.Size += int64(len(line))
	if s.Oldest.IsZero() {
		s.Oldest = r.Time
	}
	return takeBack, nil
}

// encode starts with a line end too, so that a line that was cut short spoils no other.
func encode(r Record) []byte {
	data, _ := json.Marshal(r) // plain strings cannot fail
	return append(append([]byte("\n"), data...), '\n')
}

// onDisk is the room that a file takes.
func onDisk(size int64) int64 {
	const block = 4096
	return (size/block + 1) * block
}

// Fits reports whether a text is small enough to keep. One write may fill half
// of the history.
func (s *Store) Fits(size int64) bool {
	return size <= s.Limits.FileSize && s.added+onDisk(size) <= s.Limits.Size/2
}

// Reserve counts a text that is held in memory against what one write may keep.
func (s *Store) Reserve(size int64) { s.added += onDisk(size) }

// Keep stores a text, and returns its digest.
func (s *Store) Keep(content *view.Content) (sum string, err error) {
	data, err := content.Peek()
	if err != nil {
		return "", err
	}
	sum = digest.Of(data)
	path := s.path("text", sum)
	if info, _ := fsys.Lstat(path); info.Type == fsys.File && info.Size == int64(len(data)) {
		return sum, nil
	}
	if err := s.makeDirs(); err != nil {
		return sum, err
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		return sum, errors.Join(err, os.RemoveAll(path))
	}
	s.added += onDisk(int64(len(data)))
	s.Size += onDisk(int64(len(data)))
	return sum, nil
}

// Text returns the text that has a digest, or nil if it is not kept.
func (s *Store) Text(sum string) *view.Content {
	if sum == digest.Of("") {
		return view.InMemory(nil)
	}
	data, err := fsys.ReadFile(s.path("text", filepath.Base(sum)), view.MaxEditSize)
	if err != nil || digest.Of(data) != sum {
		return nil
	}
	return view.InMemory(data)
}
