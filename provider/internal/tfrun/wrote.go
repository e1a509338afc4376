package tfrun

import (
	"io/fs"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// Wrote reports whether a local path was written, removed or put in place since
// the run began, by whatever provider or provisioner.
func (r Run) Wrote(path string) bool {
	path, err := filepath.Abs(path)
	if err != nil {
		return false
	}
	resolved, err := filepath.EvalSymlinks(path)
	return r.wroteAlong(path) || err == nil && r.wroteAlong(resolved)
}

// WroteUnder is Wrote for a path or anything in it. It is false if the run's start is unknown.
func (r Run) WroteUnder(path string) bool {
	if r.Started.IsZero() {
		return false
	}
	wrote := r.Wrote(path)
	// The slash makes the walk enter a symlink. What cannot be read was not seen to be written.
	_ = filepath.WalkDir(path+"/", func(member string, _ fs.DirEntry, _ error) error {
		var stat unix.Stat_t
		wrote = wrote || unix.Lstat(member, &stat) == nil && r.isNew(stat.Ctim)
		if wrote {
			return fs.SkipAll
		}
		return nil
	})
	return wrote
}

func (r Run) isNew(t unix.Timespec) bool { return time.Unix(t.Unix()).After(r.Started) }

func (r Run) wroteAlong(path string) bool {
	for nearest := true; path != "/"; path = filepath.Dir(path) {
		var stat unix.Stat_t
		if unix.Lstat(path, &stat) != nil {
			continue
		}
		// Any new entry changes a directory. Above the path, only one that was moved here counts.
		moved := stat.Mode&unix.S_IFMT != unix.S_IFDIR || !r.isNew(stat.Mtim)
		if r.isNew(stat.Ctim) && (nearest || moved) {
			return true
		}
		nearest = false
	}
	return false
}
