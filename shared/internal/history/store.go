package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/ensure-suite/terraform-provider-ensure/shared/internal/fsys"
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
	// MissedLast says that the log had no room for the latest write.
	MissedLast bool `json:"missed_last,omitempty"`
}

// A Store is one history directory.
type Store struct {
	Usage
	dir string
	// isCounted is false if usage.json was missing or damaged.
	isCounted bool
	// added counts the bytes of the texts that this store has written, and newTexts holds their paths.
	added    int64
	newTexts []string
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

// saveUsage writes over the old text, which works on a full disk, and does not
// make ext4 flush the file as truncating it would.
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
