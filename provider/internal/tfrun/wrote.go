package tfrun

import (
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

func (r Run) wroteAlong(path string) bool {
	isNew := func(t unix.Timespec) bool { return time.Unix(t.Unix()).After(r.Started) }
	for nearest := true; path != "/"; path = filepath.Dir(path) {
		var stat unix.Stat_t
		if unix.Lstat(path, &stat) != nil {
			continue
		}
		// Any new entry changes a directory. Above the path, only one that was moved here counts.
		moved := stat.Mode&unix.S_IFMT != unix.S_IFDIR || !isNew(stat.Mtim)
		if isNew(stat.Ctim) && (nearest || moved) {
			return true
		}
		nearest = false
	}
	return false
}
